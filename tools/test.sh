#!/usr/bin/env bash
# Installs what the build and the tests lack, builds, and runs the tests.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

install_packages build test
find_cuda
configure build -DSTRANDLINE_TESTS=ON "$@"
build build
run_tests build
