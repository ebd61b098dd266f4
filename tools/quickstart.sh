#!/usr/bin/env bash
# Installs what the build lacks, builds build/strandline, and searches the example.
# Arguments go to CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/setup.sh

show_and_run() {
    printf '\n$ %s\n' "$*"
    "$@"
}

install_packages build
find_cuda
configure build -DSTRANDLINE_TESTS=OFF "$@"
build build

show_and_run build/strandline makedb data/example/proteins.fa -o build/example.db
show_and_run build/strandline search -q data/example/queries.fa -d build/example.db --top 5
