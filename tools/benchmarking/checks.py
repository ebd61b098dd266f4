"""Compares Strandline's hits with a peer's."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .job import Job, Row, read_fasta

# Karlin and Altschul's lambda and K for BLOSUM62, by the cost of opening a gap that costs 1 to extend.
KARLIN_ALTSCHUL = {11: (0.267, 0.041), 10: (0.243, 0.024)}
LOWEST_EVALUE = 1e-180  # All below it tie, and the raw score decides.


@dataclass(frozen=True)
class Verdict:
    summary: str
    faults: list[str]  # Any of these fails the benchmark.
    notes: list[str]


def by_pair(rows: Iterable[Row]) -> dict[tuple[str, str], list[Row]]:
    pairs = defaultdict(list)
    for row in rows:
        pairs[row.query, row.subject].append(row)
    return dict(pairs)


def best_score(rows: list[Row]) -> int:
    return max(row.score for row in rows)


def covers_half(ours: tuple[int, int], theirs: tuple[int, int]) -> bool:
    same_strand = (ours[0] <= ours[1]) == (theirs[0] <= theirs[1])
    shared = min(max(ours), max(theirs)) - max(min(ours), min(theirs)) + 1
    return same_strand and 2 * shared >= abs(theirs[1] - theirs[0]) + 1


def is_found(theirs: Row, ours: list[Row]) -> bool:
    return any(
        covers_half(row.query_ends, theirs.query_ends) and covers_half(row.subject_ends, theirs.subject_ends)
        for row in ours
    )


def check_heuristic(
    our_rows: Iterable[Row],
    their_rows: Iterable[Row],
    top: int = 0,
    evalue: float = math.inf,
    *,
    same_scoring: bool = True,
) -> Verdict:
    """An alignment is found if one of ours, on its pair and strand, covers half of it on both sequences.

    Only a pair's best scores are compared, since the programs separate its further alignments differently.
    A subject that is not in a full list of `top` may have made way for better ones, and is counted apart.
    So is an alignment above `evalue`, which is Strandline's limit.
    """
    reported = list(their_rows)
    weak = sum(row.evalue > evalue for row in reported)
    ours, all_theirs = by_pair(our_rows), by_pair(row for row in reported if not row.evalue > evalue)
    listed = Counter(query for query, _ in ours)
    theirs = {
        pair: rows for pair, rows in all_theirs.items() if pair in ours or not 0 < top <= listed[pair[0]]
    }
    missed = [row for pair, rows in theirs.items() for row in rows if not is_found(row, ours.get(pair, []))]
    lower = [
        f"{' '.join(pair)}: {best_score(ours[pair])} is below the peer's {best_score(rows)}"
        for pair, rows in theirs.items()
        if same_scoring and pair in ours and best_score(ours[pair]) < best_score(rows)
    ]
    total = sum(map(len, theirs.values()))
    found = total - len(missed)
    share = f" ({math.floor(1e4 * found / total) / 100:g}%)" if total else ""
    alone = len(ours.keys() - {(row.query, row.subject) for row in reported})
    scores = (
        f"{len(lower):,} pairs score lower, {alone:,}"
        if same_scoring
        else f"scores not compared; {alone:,} pairs"
    )
    summary = f"{found:,} of its {total:,} alignments found{share}; {scores} are Strandline's alone"
    if len(all_theirs) > len(theirs):
        summary += f"; {len(all_theirs) - len(theirs):,} more are outside Strandline's top {top}"
    if weak:
        summary += f"; {weak:,} more have E > {evalue:g}"
    faults = lower + (["no alignment was found"] if total and not found else [])
    return Verdict(summary, faults, [f"not found: {row}" for row in missed])


@dataclass(frozen=True)
class Threshold:
    """Tells from a raw score that a pair belongs in Strandline's list, which is ranked by E-value."""

    job: Job
    gap_open: int
    database_letters: int

    def is_passed(self, pair: Row, listed: list[Row]) -> bool:
        if any(pair.score > row.score and pair.subject_length <= row.subject_length for row in listed):
            return True
        limit = self.job.evalue
        if self.job.top and len(listed) >= self.job.top:
            limit = listed[-1].evalue / 1.05  # It is printed with as few as two digits.
            if limit < LOWEST_EVALUE and pair.score <= listed[-1].score:
                return False
        # Without the correction for the ends of sequences, this is never below the true E-value.
        scale, factor = KARLIN_ALTSCHUL[self.gap_open]
        highest = factor * pair.query_length * self.database_letters * math.exp(-scale * pair.score)
        return highest < max(limit, LOWEST_EVALUE)


def with_rare_letters(path: Path, names: set[str]) -> set[str]:
    rare = re.compile("[^ARNDCQEGHILKMFPSTWYV]")
    return {name for name, letters in read_fasta(path) if name in names and rare.search(letters)}


def check_exact(our_rows: Iterable[Row], their_rows: Iterable[Row], threshold: Threshold) -> Verdict:
    """Shared pairs must have equal scores, and none of the peer's may be lost above the threshold.

    The peers have scores of their own for letters other than the 20 common ones, so pairs with such letters
    are excused, and counted.
    """
    ours = by_pair(our_rows)
    lists = defaultdict(list)
    for (query, _), rows in ours.items():
        lists[query].append(rows[0])

    equal, differing = 0, []
    for row in their_rows:
        if (row.query, row.subject) not in ours:
            if threshold.is_passed(row, lists[row.query]):
                differing.append((row, "lost"))
        elif (score := best_score(ours[row.query, row.subject])) != row.score:
            differing.append((row, str(score)))
        else:
            equal += 1

    faults: list[str] = []
    excused: list[str] = []
    if differing:
        queries = with_rare_letters(threshold.job.queries, {row.query for row, _ in differing})
        subjects = with_rare_letters(threshold.job.subjects, {row.subject for row, _ in differing})
        for row, outcome in differing:
            is_excused = row.query in queries or row.subject in subjects
            (excused if is_excused else faults).append(
                f"{row.query} {row.subject}: {outcome}, not {row.score}"
            )
    summary = f"{equal:,} scores equal, {len(faults):,} wrong or lost"
    if excused:
        summary += f"; {len(excused):,} with rare letters differ"
    if ours and not equal:
        faults.append("no score could be confirmed")
    return Verdict(summary, faults, [f"rare letters: {line}" for line in excused])
