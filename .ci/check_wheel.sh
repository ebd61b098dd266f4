#!/usr/bin/env bash
# Installs the Python package in a fresh environment, and runs the README's example outside the checkout.
#   .ci/check_wheel.sh wheel [CMAKE OPTION...]   builds a wheel of the working tree
#   .ci/check_wheel.sh git [CMAKE OPTION...]     lets pip clone and build the last commit
# The build tools come from conda-forge, so that no package index is needed.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD way=${1:-}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "check_wheel: $*" >&2
    exit 1
}

[[ $way == wheel || $way == git ]] || fail "the first argument is wheel or git"
shift
builder=$checkout/build-wheel/bin/python
[[ -x $builder ]] || micromamba create --quiet --yes --prefix "$checkout/build-wheel" --channel conda-forge \
    python=3.12 pip pybind11=3 scikit-build-core

# With the compiler and options of the tests' build, ccache has every object but those of the module.
export CXX=${CXX:-c++} CMAKE_ARGS="$*" PIP_NO_INDEX=1 PIP_ROOT_USER_ACTION=ignore
if command -v ccache >/dev/null; then
    export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
fi

# It lies beside build/, so that relative paths are the same too.
rm -rf build-pip
how=(--quiet --no-build-isolation --config-settings build-dir=build-pip)

"$builder" -m venv --without-pip "$scratch/env"
python=$scratch/env/bin/python
packages=$("$python" -c 'import sysconfig; print(sysconfig.get_path("platlib"))')
if [[ $way == wheel ]]; then
    "$builder" -m pip wheel "${how[@]}" --wheel-dir "$scratch" .
    "$builder" -m pip --python "$python" install --quiet "$scratch"/strandline-*.whl
else
    "$builder" -m pip install "${how[@]}" --target "$packages" "git+file://$checkout@$(git rev-parse HEAD)"
fi

strays=$(find "$packages" -mindepth 1 -maxdepth 1 ! -name strandline ! -name 'strandline-*.dist-info')
[[ -z $strays ]] || fail "more than the package was installed: $strays"
for file in py.typed _native.pyi; do
    [[ -e $packages/strandline/$file ]] || fail "the package lacks $file"
done

fence='```'
sed -n "/^${fence}python\$/,/^$fence\$/{/^$fence\$/q;/^$fence/!p}" README.md >"$scratch/example.py"
[[ -s $scratch/example.py ]] || fail "README.md has no example in Python"
mkdir "$scratch/data"
cp -r data/example "$scratch/data"
cd "$scratch"
"$python" -I example.py >hits.txt
(($(wc -l <hits.txt) >= 25)) || fail "the example does not find 5 relatives of each of the 5 queries"
"$python" -I -c 'import importlib.metadata as m, strandline; assert m.version("strandline") == strandline.__version__'
echo "The package from the $way runs the example"
