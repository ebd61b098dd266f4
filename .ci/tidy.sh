#!/usr/bin/env bash
# Runs clang-tidy on the files that the changes since a commit can affect: .ci/tidy.sh [COMMIT | all]
# The default is the commit in .ci/tidy_passed, at which every file passed.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

base=${1:-$(<.ci/tidy_passed)}
minutes=${TIDY_MINUTES:-20}
selected=$(.ci/tidy_files.sh "$base")
if [[ -z $selected ]]; then
    echo "No C++ file has changed since $base, so clang-tidy has nothing to check."
    exit
fi

find_cuda
configure build-tidy -DCMAKE_PROJECT_INCLUDE="$PWD/.ci/tidy.cmake" -DCMAKE_CUDA_ARCHITECTURES=90
commands=build-tidy/compile_commands.json

# run-clang-tidy passes over a file that the build lacks without a word.
patterns=()
while read -r file; do
    if grep -qF "\"$PWD/$file\"" "$commands"; then
        patterns+=("/$file\$")
    elif [[ $file == gpu/* || $file == tests/gpu/memory_plan_test.cpp ]] && ! grep -q '\.cu"' "$commands"; then
        echo "$file is left out, since it needs CUDA."
    else
        echo "$file is in no target of the build, so clang-tidy cannot check it." >&2
        exit 1
    fi
done <<<"$selected"
echo "Files to check: ${#patterns[@]}"
((${#patterns[@]} > 0)) || exit 0

# Most of the time goes to library headers, so templates are parsed only if they are used. Highway's kernels
# are one source for all targets, so one target shows all of it.
flags=(-w -fdelayed-template-parsing -DHWY_COMPILE_ONLY_STATIC -march=x86-64-v3)
status=0
timeout --foreground "${minutes}m" run-clang-tidy -quiet -p build-tidy -j "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" \
    "${flags[@]/#/-extra-arg=}" "${patterns[@]}" 2>&1 |
    sed -E 's/\x1b\[[0-9;]*m//g; /^[0-9]+ warnings? generated\.$/d; s/^\S*clang-tidy\S* .* -quiet /checked /' || status=$?
((status != 124)) || echo "clang-tidy did not finish in $minutes minutes. TIDY_MINUTES gives it longer." >&2
exit "$status"
