#!/usr/bin/env bash
# Prints the .cpp files of the working directory's repository whose findings can differ from those at a
# commit: the changed and new ones, and all that include a changed file, however indirectly.
# In case of doubt it prints them all.
set -euo pipefail
base=$1

existing_sources() {
    local file
    sort -u | while read -r file; do
        if [[ $file == *.cpp && -f $file ]]; then echo "$file"; fi
    done
}

print_all() {
    echo "Checking every file, since $1." >&2
    git ls-files --cached --others --exclude-standard | existing_sources
    exit
}

[[ $base != all ]] || print_all "that was asked for"
git merge-base --is-ancestor "$base" HEAD 2>/dev/null || print_all "'$base' is not in this clone's history"
affected=$(git diff --name-only --no-renames "$base" -- && git ls-files --others --exclude-standard)
if grep -qE '(^|/)\.clang-tidy$|^\.ci/tidy(\.sh|\.cmake|_files\.sh)$' <<<"$affected"; then
    print_all "the checks have changed"
fi

# Headers are matched by name alone, which at worst selects a file too many.
known=
while [[ $affected != "$known" ]]; do
    known=$affected
    includers=$(sed -E 's|.*/||; s|.*|/&"\n"&"\n/&>|' <<<"$known" |
        git grep --untracked -lF -f - -- '*.cpp' '*.hpp' '*.h' '*.inc') || (($? == 1))
    affected=$(printf '%s\n' "$known" "$includers" | sed '/^$/d' | sort -u)
done
existing_sources <<<"$affected"
