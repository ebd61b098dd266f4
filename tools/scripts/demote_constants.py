#!/usr/bin/env python3
"""Checks the constants of --comp-stats 1 (src/search/composition/demote.cpp), and judges other values.

The correction keeps every alignment as it is, so this script computes it from what --comp-stats 0 prints,
with BLOSUM62 and the default gaps. With the built constants the result must be what --comp-stats 1 prints, or
else the exit status is 1. A Markdown table then has a row for each combination of values:

  Sensitivity  --domains: the share of a query's superfamily that ranks above the first other fold.
  Other folds  --domains: subjects of another fold for each query, at E <= 0.01.
  Reversed     --proteins: subjects for each reversed query, at E <= 0.001. Reversal keeps the composition and
               the repeats of a protein, and leaves it no relatives.
  Close lost   --proteins: close relatives that reach E <= 0.001 only without the correction. An alignment is
               close if its identities make up half of the longer sequence.

Files are FASTA, plain, .gz or .xz. A domain's header is its name and its SCOP family: >d1dlwa_ a.1.1.1

example:
  tools/scripts/demote_constants.py build/strandline --domains some_domains.fa scop40.fa \\
      --proteins queries.fa uniprot.fa --strong-bias 0.7 0.8 0.9
"""

import argparse
import gzip
import itertools
import lzma
import math
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple


class Constants(NamedTuple):
    pseudocounts: float
    strong_bias: float
    identity_weight: float


BUILT = Constants(pseudocounts=20, strong_bias=0.8, identity_weight=0.75)
COPY_SHARE = 0.9
MOST_EVALUE = 10

RESIDUES = "ARNDCQEGHILKMFPSTWYV"
# Robinson and Robinson (1991), as in src/scoring/residue_counts.hpp.
BACKGROUND = [
    *(0.07805, 0.05129, 0.04487, 0.05364, 0.01925, 0.04264, 0.06295, 0.07377, 0.02199, 0.05142),
    *(0.09019, 0.05744, 0.02243, 0.03856, 0.05203, 0.07120, 0.05841, 0.01330, 0.03216, 0.06441),
]
MATRIX = Path(__file__).resolve().parents[2] / "data" / "matrices" / "BLOSUM62"
GAP_OPEN, GAP_EXTEND = 11, 1
LAMBDA, K = 0.267, 0.041
# How the lengths of a chance alignment grow with its score, with gaps and without.
MEAN_SLOPES, VARIANCE_SLOPES, COVARIANCE_SLOPES = (1.9, 0.7916), (42.6028, 4.96466), (43.6362, 4.96466)


@cache
def matrix_rows() -> list[list[int]]:
    header, *lines = (line.split() for line in MATRIX.read_text().splitlines() if not line.startswith("#"))
    scores = {letter: dict(zip(header, map(int, row), strict=True)) for letter, *row in lines}
    return [[scores[a][b] for b in RESIDUES] for a in RESIDUES]


def ungapped_lambda(query: list[float], subject: list[float]) -> float:
    """The positive root of E[exp(lambda * score)] = 1, by bisection, or 0 if there is none."""
    chances: dict[int, float] = defaultdict(float)
    for in_query, row in zip(query, matrix_rows(), strict=True):
        for in_subject, score in zip(subject, row, strict=True):
            chances[score] += in_query * in_subject
    low, high = 0.0, 1.0  # No ratio above 1 counts, and the usual lambda is far less than this.
    while high - low > 1e-9:
        middle = (low + high) / 2
        if sum([chance * math.exp(middle * score) for score, chance in chances.items()]) > 1:
            high = middle
        else:
            low = middle
    return low


@cache
def usual_lambda() -> float:
    return ungapped_lambda(BACKGROUND, BACKGROUND)


def residue_counts(letters: str) -> list[int]:
    letters = letters.replace("U", "C")
    return [letters.count(residue) for residue in RESIDUES]


def frequencies(counts: list[int], pseudocounts: float) -> list[float]:
    total = max(1, sum(counts) + pseudocounts)
    return [(count + pseudocounts * usual) / total for count, usual in zip(counts, BACKGROUND, strict=True)]


def identity_evidence(identities: int, pairs: int, query: list[int], subject: list[int]) -> float:
    """In nats: how unlikely so many identities are if the stretches' letters meet at random."""
    chance = sum(a * b for a, b in zip(frequencies(query, 0), frequencies(subject, 0), strict=True))
    share = identities / pairs
    if share <= chance or chance == 0:
        return 0
    of_others = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return pairs * (share * math.log(share / chance) + of_others)


class Alignment:
    COLUMNS = "qseqid sseqid qstart qend sstart send qlen slen score nident gapopen gaps qseq sseq"

    def __init__(self, row: list[str]) -> None:
        *numbers, query_letters, subject_letters = row
        self.place = tuple(map(int, numbers[:6]))
        self.query, self.subject = self.place[:2]
        query_length, subject_length, self.score, self.identities, openings, gaps = map(int, numbers[6:])
        self.lengths = query_length, subject_length
        self.gap_costs = GAP_OPEN * openings + GAP_EXTEND * gaps
        self.counts = residue_counts(query_letters), residue_counts(subject_letters)
        self.evidence = identity_evidence(self.identities, len(query_letters) - gaps, *self.counts)
        self.ratios: dict[float, float] = {}  # Of lambdas, by pseudocounts.

    def effective_score(self, constants: Constants | None) -> float:
        if constants is None or self.identities >= COPY_SHARE * min(self.lengths):
            return self.score
        if constants.pseudocounts not in self.ratios:
            query, subject = (frequencies(counts, constants.pseudocounts) for counts in self.counts)
            self.ratios[constants.pseudocounts] = min(1, ungapped_lambda(query, subject) / usual_lambda())
        ratio = self.ratios[constants.pseudocounts]
        rescaled = (
            self.score * ratio * (ratio / constants.strong_bias if ratio < constants.strong_bias else 1)
        )
        by_identity = constants.identity_weight * self.evidence / LAMBDA - self.gap_costs
        return min(max(by_identity, rescaled), self.score)


def bits_of(score: float) -> float:
    return (LAMBDA * score - math.log(K)) / math.log(2)


def evalue_of(score: float, lengths: tuple[int, int], database_letters: int) -> float:
    """With Spouge's finite-size correction, as in src/scoring/statistics.cpp."""

    def trend(gapped: float, ungapped: float) -> float:
        return gapped * score + 2 * (GAP_OPEN + GAP_EXTEND) * (ungapped - gapped)

    deviation = math.sqrt(max(trend(*VARIANCE_SLOPES), 2 * VARIANCE_SLOPES[0] / LAMBDA))
    covariance = max(trend(*COVARIANCE_SLOPES), 2 * COVARIANCE_SLOPES[0] / LAMBDA)
    both_fit = slack = 1.0
    for length in lengths:
        z = (length - trend(*MEAN_SLOPES)) / deviation
        fits = math.erfc(-z / math.sqrt(2)) / 2
        both_fit *= fits
        slack *= deviation * (z * fits + math.exp(-z * z / 2) / math.sqrt(2 * math.pi))
    return K * (slack + covariance * both_fit) * math.exp(-LAMBDA * score) * database_letters / lengths[1]


class Record(NamedTuple):
    words: list[str]  # Of the header.
    letters: str


def read_fasta(path: Path) -> list[Record]:
    unpackers: dict[str, Callable[[bytes], bytes]] = {".gz": gzip.decompress, ".xz": lzma.decompress}
    text = unpackers.get(path.suffix, bytes)(path.read_bytes()).decode()
    records = (record.partition("\n") for record in f"\n{text}".split("\n>")[1:])
    return [Record(header.split(), "".join(letters.split()).upper()) for header, _, letters in records]


def is_rounded_from(printed: str, value: float) -> bool:
    """Within one unit of the last digit, since high bit scores are cut off."""
    digits, _, exponent = printed.strip().partition("e")
    return abs(float(printed) - value) <= 1.01 * math.pow(
        10, int(exponent or 0) - len(digits.partition(".")[2])
    )


@dataclass
class Search:
    """Queries and subjects go by their numbers."""

    program: Path
    queries: list[Record]
    subjects: list[Record]
    alignments: list[Alignment] = field(init=False)

    def __post_init__(self) -> None:
        self.letters = sum(len(record.letters) for record in self.subjects)
        self.alignments = [Alignment(row) for row in self.run(0, Alignment.COLUMNS)]

    def run(self, mode: int, columns: str) -> list[list[str]]:
        with tempfile.TemporaryDirectory() as folder:
            command = [str(self.program), "search", "--quiet", "--comp-stats", str(mode), "--top", "0"]
            command += ["--evalue", str(MOST_EVALUE), "--outfmt", f"6 {columns}"]
            for name, records in (("query", self.queries), ("db", self.subjects)):
                path = Path(folder, f"{name}.fa")
                path.write_text("".join(f">{i}\n{record.letters}\n" for i, record in enumerate(records)))
                command += [f"--{name}", str(path), f"--{name}-type", "protein"]
            return [line.split("\t") for line in subprocess.check_output(command, text=True).splitlines()]

    def disagreements(self, constants: Constants) -> Iterator[str]:
        """Between the correction with these constants and the program's."""
        rows = self.run(1, "qseqid sseqid qstart qend sstart send bitscore evalue")
        printed = {tuple(map(int, row[:6])): row[6:] for row in rows}
        for alignment in self.alignments:
            score = alignment.effective_score(constants)
            values = bits_of(score), evalue_of(score, alignment.lengths, self.letters)
            shown = printed.pop(alignment.place, None)
            if all(map(is_rounded_from, shown, values)) if shown else values[1] > 0.999 * MOST_EVALUE:
                continue
            yield f"{alignment.place}: {values[0]:.2f} bits, E = {values[1]:.3g}; the program has {shown}"
        yield from (f"{place}: only --comp-stats 1 has it" for place in printed)

    def evalues(self, constants: Constants | None) -> dict[tuple[int, int], float]:
        """The best of each query and subject, up to MOST_EVALUE."""
        best: dict[tuple[int, int], float] = {}
        for alignment in self.alignments:
            evalue = evalue_of(alignment.effective_score(constants), alignment.lengths, self.letters)
            if evalue <= best.get((alignment.query, alignment.subject), MOST_EVALUE):
                best[alignment.query, alignment.subject] = evalue
        return best


class Domain(NamedTuple):
    name: str
    fold: tuple[str, ...]
    superfamily: tuple[str, ...]


def domain_of(record: Record) -> Domain:
    if len(record.words) < 2 or record.words[1].count(".") < 2:
        raise ValueError(f"the header '{' '.join(record.words)}' lacks a SCOP family, such as a.1.1.1")
    levels = tuple(record.words[1].split("."))
    return Domain(record.words[0], levels[:2], levels[:3])


def judge_domains(search: Search, constants: Constants | None) -> dict[str, str]:
    queries, subjects = ([domain_of(record) for record in side] for side in (search.queries, search.subjects))
    hits: dict[int, list[tuple[float, Domain]]] = defaultdict(list)
    for (number, subject), evalue in search.evalues(constants).items():
        if subjects[subject].name != queries[number].name:
            hits[number].append((evalue, subjects[subject]))
    sizes, names = Counter(domain.superfamily for domain in subjects), {domain.name for domain in subjects}
    shares, false_hits = [], 0
    for number, query in enumerate(queries):
        false = [evalue for evalue, domain in hits[number] if domain.fold != query.fold]
        true = [evalue for evalue, domain in hits[number] if domain.superfamily == query.superfamily]
        false_hits += sum(evalue <= 0.01 for evalue in false)
        if relatives := sizes[query.superfamily] - (query.name in names):
            first_false = min(false, default=math.inf)
            shares.append(sum(evalue < first_false for evalue in true) / relatives)
    return {"Sensitivity": f"{fmean(shares):.4f}", "Other folds": f"{false_hits / len(queries):.3f}"}


def significant_pairs(search: Search, constants: Constants | None) -> set[tuple[int, int]]:
    return {pair for pair, evalue in search.evalues(constants).items() if evalue <= 0.001}


def judge_reversed(search: Search, constants: Constants | None) -> dict[str, str]:
    return {"Reversed": f"{len(significant_pairs(search, constants)) / len(search.queries):.3f}"}


def judge_relatives(search: Search, constants: Constants | None) -> dict[str, str]:
    close = {(one.query, one.subject) for one in search.alignments if 2 * one.identities >= max(one.lengths)}
    close &= significant_pairs(search, None)
    return {"Close lost": f"{len(close - significant_pairs(search, constants))} of {len(close)}"}


Judge = Callable[[Search, Constants | None], dict[str, str]]


def print_table(trials: list[tuple[Search, Judge]], grid: list[Constants]) -> None:
    for constants in [None, *grid]:
        values = [f"{value:g}" for value in constants] if constants else ["uncorrected", "", ""]
        cells = dict(zip(("Pseudocounts", "Strong bias", "Identity weight"), values, strict=True))
        for search, judge in trials:
            cells |= judge(search, constants)
        if constants is None:
            print("|", " | ".join(cells), "|\n" + "|--:" * len(cells) + "|")
        print("|", " | ".join(f"**{cell}**" if constants == BUILT else cell for cell in cells.values()), "|")


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("program", type=Path, help="the strandline program")
    for name, text in (("--domains", "classified domains"), ("--proteins", "whole proteins")):
        parser.add_argument(name, type=Path, nargs=2, metavar=("QUERIES", "SUBJECTS"), help=text)
    for name, values in (
        ("--pseudocounts", [10, BUILT.pseudocounts, 40]),
        ("--strong-bias", [0, BUILT.strong_bias, 1]),
        ("--identity-weight", [0, BUILT.identity_weight, 1]),
    ):
        parser.add_argument(
            name, type=float, nargs="+", default=values, metavar="X", help=f"default: {values}"
        )
    options = parser.parse_args()
    if not options.domains and not options.proteins:
        parser.error("give --domains, --proteins or both")
    return options


def main() -> int:
    options = parse_options()
    trials: list[tuple[Search, Judge]] = []
    if options.domains:
        queries, subjects = map(read_fasta, options.domains)
        trials.append((Search(options.program, queries, subjects), judge_domains))
    if options.proteins:
        queries, subjects = map(read_fasta, options.proteins)
        backwards = [Record(words, letters[::-1]) for words, letters in queries]
        trials.append((Search(options.program, backwards, subjects), judge_reversed))
        trials.append((Search(options.program, queries, subjects), judge_relatives))

    disagreements = [text for search, _ in trials for text in search.disagreements(BUILT)]
    total = sum(len(search.alignments) for search, _ in trials)
    print(
        *disagreements[:10],
        f"{len(disagreements)} of {total} alignments differ from the program's.\n",
        sep="\n",
    )
    if disagreements:
        return 1
    grid = itertools.product(options.pseudocounts, options.strong_bias, options.identity_weight)
    print_table(trials, [Constants(*values) for values in grid])
    return 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"demote_constants.py: {error}")
