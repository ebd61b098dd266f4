#!/usr/bin/env bash
# Installs a finished build in each of three ways, outside the checkout, and runs the example from there.
set -euo pipefail
build=$(realpath "$1")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
    echo "check_packages: $*" >&2
    exit 1
}

check_prefix() {
    local prefix=$scratch/$1 file
    local example=$prefix/share/strandline/example
    for file in share/bash-completion/completions/strandline share/man/man1/strandline.1 \
        share/doc/strandline/{LICENSE,README.md,docs/install.md}; do
        [[ -s $prefix/$file ]] || fail "$1 lacks $file"
    done
    [[ ! -e $prefix/bin/blastp ]] || fail "$1 would hide the real blastp"
    [[ ! -e $prefix/bin/jackhmmer ]] || fail "$1 would hide the real jackhmmer"

    "$prefix/bin/strandline" makedb "$example/proteins.fa" -o example.db --quiet
    "$prefix/bin/strandline" search -q "$example/queries.fa" -d example.db --top 5 --quiet >hits.tsv
    (($(wc -l <hits.tsv) >= 25)) || fail "$1 does not find 5 relatives of each of the 5 queries"
    "$prefix/lib/strandline/blast/blastn" -query "$example/16s.fa" -subject "$example/genome.fa" -outfmt 6 >hits.tsv
    [[ -s hits.tsv ]] || fail "the blastn of $1 finds nothing"
    "$prefix/lib/strandline/hmmer/jackhmmer" -N 1 -A hits.sto -o /dev/null "$example/queries.fa" example.db
    grep -q '^#=GS ' hits.sto || fail "the jackhmmer of $1 finds nothing"
    echo "$1 runs the example"
}

check_self_contained() {
    local name path
    while read -r name _ path _; do
        [[ $name =~ ^lib(c|m|dl|rt|pthread)\.so ]] && continue
        [[ $path == "$scratch/$1"/* ]] || fail "$1 takes $name from the system"
        [[ -s $1/share/doc/strandline/licenses/$name.txt ]] || fail "$1 lacks the licence of $name"
    done < <(ldd "$scratch/$1/bin/strandline" | grep '=>')
}

cmake --install "$build" --prefix "$scratch/installed" >/dev/null
check_prefix installed

cpack --config "$build/CPackConfig.cmake" -B "$scratch"
mkdir 'moved archive'
tar -xf strandline-*.tar.gz -C 'moved archive' --strip-components=1
check_prefix 'moved archive'
mv 'moved archive' archive
check_self_contained archive

dpkg-deb --extract strandline_*.deb deb
check_prefix deb/usr
dpkg-deb --field strandline_*.deb Depends | grep libhts || fail "the .deb does not depend on its libraries"
