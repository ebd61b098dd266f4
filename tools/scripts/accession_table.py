#!/usr/bin/env python3
"""Makes or checks the table of accession issuers in src/sequence/accession_issuer.cpp.

BLAST knows a bare accession, such as AB123456, by its first letters and its shape. This script packs made-up
accessions with makeblastdb -parse_seqids, and reads from blastdbcmd which database each was ascribed to.

Without options it prints the table as C++, for clang-format to lay out. The table follows BLAST+ 2.12, but
for ADDED_PROTEIN_LETTERS. The keys of a database's ID index derive from it, so it must stay as it is.

--check sets the exit status to 1 if the source has another table. --compare lists the shapes of accession
that two sets of programs read differently; docs/formats.md names those that are known.

examples:
  tools/scripts/accession_table.py /usr/bin
  tools/scripts/accession_table.py /usr/bin --check src/sequence/accession_issuer.cpp --compare build/blast
"""

import argparse
import itertools
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase as LETTERS

CODES = {"gb": "g", "emb": "e", "dbj": "d", "tpg": "G", "tpe": "E", "tpd": "D", "lcl": "-"}
# Protein accessions that begin with these count as GenBank's, though BLAST+ 2.12 does not know them.
ADDED_PROTEIN_LETTERS = "WX"

# The table's names, each with its rows. A row has one code for each letter.
Table = dict[str, list[str]]


def tags_of(words: list[str], dbtype: str, programs: Path) -> list[str]:
    """The tag that each word gets as a sequence's ID: "gb" for gb|AAA12345|."""
    with tempfile.TemporaryDirectory() as folder:
        fasta, database = Path(folder, "words.fa"), Path(folder, "words")
        fasta.write_text("".join(f">{word}\nACGTACGTACGT\n" for word in words))
        pack = ["-in", str(fasta), "-dbtype", dbtype, "-parse_seqids", "-out", str(database)]
        subprocess.run([programs / "makeblastdb", *pack], check=True, stdout=subprocess.DEVNULL)
        read = ["-db", str(database), "-entry", "all", "-outfmt", "%i"]
        ids = subprocess.check_output([programs / "blastdbcmd", *read], text=True).split()
    tags = {fields[1]: fields[0] for fields in (seqid.split("|") for seqid in ids)}
    return [tags[word] for word in words]


def accession(prefix: str, digits: int) -> str:
    return prefix + "123456789012"[:digits]


def make_table(programs: Path) -> Table:
    def rows(prefixes: list[str], digits: int, dbtype: str) -> list[str]:
        tags = tags_of([accession(prefix, digits) for prefix in prefixes], dbtype, programs)
        codes = "".join(CODES[tag] for tag in tags)
        return [codes[begin : begin + len(LETTERS)] for begin in range(0, len(codes), len(LETTERS))]

    def by_first_letter(length: int) -> list[str]:
        return [letter.ljust(length, "A") for letter in LETTERS]

    (known,) = rows(by_first_letter(3), 5, "prot")
    proteins = "".join(
        CODES["gb"] if code == CODES["lcl"] and letter in ADDED_PROTEIN_LETTERS else code
        for letter, code in zip(LETTERS, known, strict=True)
    )
    pairs = [first + second for first in LETTERS for second in LETTERS]
    return {
        "kProteinIssuers": [proteins],
        "kOneLetterIssuers": rows(by_first_letter(1), 5, "nucl"),
        "kFourLetterIssuers": rows(by_first_letter(4), 8, "nucl"),
        "kSixLetterIssuers": rows(by_first_letter(6), 9, "nucl"),
        "kTwoLetterIssuers": trimmed(rows(pairs, 6, "nucl")),
    }


def trimmed(rows: list[str]) -> list[str]:
    """Without the ends that hold no issuer."""
    rows = [row.rstrip("-") for row in rows]
    while rows and not rows[-1]:
        rows.pop()
    return rows


def read_table(source: str) -> Table:
    definitions = re.findall(r"(k\w+Issuers) =(.*?);", source, re.DOTALL)
    return {name: re.findall(r'"(.*?)"', value) for name, value in definitions}


def as_cpp(table: Table) -> Iterator[str]:
    for name, rows in table.items():
        quoted = ", ".join(f'"{row}"' for row in rows)
        if len(rows) == 1:
            yield f"constexpr std::string_view {name} = {quoted};"
        else:
            yield f"constexpr std::array<std::string_view, {len(LETTERS)}> {name} = {{{quoted}}};"


def table_differences(made: Table, written: Table) -> Iterator[str]:
    for name in sorted(made.keys() | written.keys()):
        rows = itertools.zip_longest(made.get(name, []), written.get(name, []), fillvalue="")
        for number, (ours, theirs) in enumerate(rows):
            if ours.rstrip("-") != theirs.rstrip("-"):
                yield f'{name}, row {number}: the programs give "{ours}", the source has "{theirs}"'


def program_differences(programs: Path, others: Path) -> Iterator[str]:
    """Tries what the table leaves out: other numbers of letters and digits, and other later letters."""
    chance = random.Random(1)
    prefixes = list(LETTERS)
    for length, first, second in itertools.product(range(2, 8), LETTERS, LETTERS):
        prefixes.append(first + second + "".join(chance.choices(LETTERS, k=length - 2)))
    shapes = {
        accession(prefix, digits): (len(prefix), digits) for prefix in prefixes for digits in range(4, 13)
    }
    words = list(shapes)
    for dbtype in ("nucl", "prot"):
        by_shape: dict[tuple[int, int], list[str]] = {}
        answers = zip(words, tags_of(words, dbtype, programs), tags_of(words, dbtype, others), strict=True)
        for word, first, second in answers:
            if first != second:
                by_shape.setdefault(shapes[word], []).append(f"{word}, {first} against {second}")
        for (letters, digits), found in sorted(by_shape.items()):
            yield f"{dbtype} {letters}+{digits}: {len(found)} words, such as {found[0]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("programs", type=Path, help="the folder of NCBI's makeblastdb and blastdbcmd")
    parser.add_argument("--check", type=Path, metavar="SOURCE", help="compare with the table in this file")
    parser.add_argument(
        "--compare", type=Path, metavar="FOLDER", help="compare with the programs here, on many more words"
    )
    options = parser.parse_args()
    if options.compare:
        for line in program_differences(options.programs, options.compare):
            print(line)
    if options.check:
        written = read_table(options.check.read_text())
        differences = list(table_differences(make_table(options.programs), written))
        print("\n".join(differences) or "The table agrees.")
        return 1 if differences else 0
    if not options.compare:
        print(*as_cpp(make_table(options.programs)), sep="\n")
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"accession_table.py: {error}")
