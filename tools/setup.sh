# shellcheck shell=bash
# Functions that the scripts share. They expect the repository's root as the working directory.

# Prints the packages of the given groups in tools/packages.txt.
packages_of() {
    local group
    for group; do
        sed -n "/^\[$group\]/,/^\[/{/^[a-z0-9]/p}" tools/packages.txt
    done
}

# Installs what is missing of the given groups.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This system has no apt-get. Going on as if it had the equivalents of:" >&2
        packages_of "$@" | xargs >&2
        return
    fi
    local package missing=() as_root=()
    for package in $(packages_of "$@"); do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0
    if ((EUID != 0)); then
        if ! command -v sudo >/dev/null; then
            echo "Packages are missing. Run this as root: apt-get install ${missing[*]}" >&2
            return 1
        fi
        as_root=(sudo)
    fi
    echo "Installing ${missing[*]}" >&2
    # One unreachable repository fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq || true
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# Says how to get nvcc if the build will not find one.
find_cuda() {
    ! cmake -P cmake/check_nvcc.cmake 2>/dev/null || return 0
    cat >&2 <<'END'
nvcc was not found, so this build searches on the CPU only. For an NVIDIA GPU, install CUDA Toolkit 12 or 13
from https://developer.nvidia.com/cuda-downloads, delete build/, and run this script again.
END
}

# Configures a build folder; further arguments go to CMake.
configure() {
    local folder=$1
    shift
    # CMake reads these variables only for a new folder, so one that was set up by hand stays as it is.
    if command -v ninja >/dev/null; then export CMAKE_GENERATOR=Ninja; fi
    if command -v ccache >/dev/null; then
        export CMAKE_CXX_COMPILER_LAUNCHER=ccache CMAKE_CUDA_COMPILER_LAUNCHER=ccache
    fi
    cmake -S . -B "$folder" --log-level=WARNING "$@"
}

# Builds a configured folder; further arguments go to `cmake --build`.
build() {
    cmake --build "$@" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

# Runs a built folder's tests, and names the cases that were skipped.
run_tests() {
    local status=0
    ctest --test-dir "$1" --output-on-failure --no-tests=error --parallel "$(nproc)" || status=$?
    python3 tests/summarize.py "$1/Testing/Temporary/LastTest.log"
    return "$status"
}
