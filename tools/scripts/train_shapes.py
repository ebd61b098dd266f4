#!/usr/bin/env python3
"""Chooses the shapes of protein seeds (src/scan/protein_seeds/rules.cpp) from real alignments.

It draws many shapes at random, and takes again and again the one that hits the most alignments which those
taken before all miss. Train on other queries than those on which you measure recall.

example:
  strandline search -q training.fa -d uniprot.sdb --top 0 --max-hsps 1 --outfmt '6 qseq sseq' > rows.tsv
  tools/scripts/train_shapes.py rows.tsv --bits 20 --shapes 10
"""

import argparse
import random
from collections import defaultdict
from pathlib import Path

# The groups of residues, with the bits that each adds to a key.
CODE_BITS = {"ILVM": 2, "EDNQ": 2, "KR": 3, "ST": 3, "A": 4, "FYW": 4, "G": 4, "P": 5, "H": 6, "C": 6}
GROUP_OF = {letter: group for group in CODE_BITS for letter in group}
MOST_SPAN = 32
GAP, END = "-", "$"


def columns_of(query: str, subject: str) -> str:
    """A digit for each column in which the groups agree: its bits. No shape reaches across a gap."""
    columns: list[str] = []
    for a, b in zip(query.upper(), subject.upper(), strict=True):
        if GAP in (a, b):
            columns.append("" if columns and columns[-1][:1] in (GAP, "") else GAP * MOST_SPAN)
        else:
            columns.append(str(CODE_BITS[GROUP_OF[a]]) if GROUP_OF.get(a, a) == GROUP_OF.get(b) else ".")
    return "".join(columns)


class Alignments:
    """All columns end to end. Sets of columns are the bits of one large integer."""

    def __init__(self, alignments: list[str]) -> None:
        self.text = "".join(columns + GAP * MOST_SPAN + END for columns in alignments)
        self.ends = self.where(END)
        self.inside = self.ends ^ ((1 << len(self.text)) - 1)
        self.agreeing = {bits: self.where(str(bits)) for bits in set(CODE_BITS.values())}

    def where(self, sign: str) -> int:
        return int("".join("01"[other == sign] for other in reversed(self.text)), 2)

    def hit_by(self, offsets: list[int], key_bits: int) -> int:
        """The ends of the alignments in which the shape reads a whole key from agreeing columns."""
        starts = {0: self.inside}  # By the bits read so far.
        hits = 0
        for offset in offsets:
            longer: dict[int, int] = defaultdict(int)
            for more, columns in self.agreeing.items():
                shifted = columns >> offset
                for bits, places in starts.items():
                    longer[min(bits + more, key_bits)] |= places & shifted
            hits |= longer.pop(key_bits, 0)
            starts = longer
        return (hits + self.inside) & self.ends  # Any hit carries up to the end of its alignment.


def random_shape(chance: random.Random, weight: int) -> list[int]:
    span = chance.randint(weight + 1, min(MOST_SPAN, 5 * weight // 2))
    return [0, *sorted(chance.sample(range(1, span), weight - 1))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rows", type=Path, help="one alignment a line: its query's row and its subject's")
    parser.add_argument("--bits", type=int, required=True, help="of a key")
    parser.add_argument("--shapes", type=int, required=True, help="how many to choose")
    parser.add_argument("--tries", type=int, default=600, help="how many to draw")
    parser.add_argument("--sample", type=int, default=4000, help="how many alignments to use")
    parser.add_argument("--identity", type=float, default=40, help="pass over closer alignments (per cent)")
    options = parser.parse_args()

    chance = random.Random(1)
    rows = [line.split() for line in options.rows.read_text().splitlines()]
    remote = [(a, b) for a, b in rows if 100 * sum(map(str.__eq__, a, b)) < options.identity * len(a)]
    sample = chance.sample(remote, min(options.sample, len(remote)))
    alignments = Alignments([columns_of(a, b) for a, b in sample])
    weight = -(-options.bits // min(CODE_BITS.values()))
    drawn = (random_shape(chance, weight) for _ in range(options.tries))
    hits = [(shape, alignments.hit_by(shape, options.bits)) for shape in drawn]

    found = 0
    for _ in range(options.shapes):
        shape, ends = max(hits, key=lambda tried: (tried[1] | found).bit_count())
        found |= ends
        pattern = "".join("01"[offset in shape] for offset in range(shape[-1] + 1))
        print(f'"{pattern}",  // {found.bit_count() / len(sample):.1%}')


if __name__ == "__main__":
    main()
