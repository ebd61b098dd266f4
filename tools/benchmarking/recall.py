"""Measures which share of the exact search's pairs each program finds, in runs that are not timed."""

import hashlib
from pathlib import Path

from .job import BenchmarkError, read_fasta
from .measure import Recall, Workspace
from .programs import Ours, Program

# A peer's E-values differ from ours, so a pair near our limit would otherwise count as missed.
LEAST_PEER_EVALUE = 1.0


def write_sample(queries: Path, size: int, workspace: Workspace) -> Path:
    """So many queries, evenly spaced."""
    count = sum(1 for _ in read_fasta(queries))
    chosen = {number * count // size for number in range(size)}
    records = (record for number, record in enumerate(read_fasta(queries)) if number in chosen)
    sample = workspace.folder / "recall-sample.fa"
    sample.write_text("".join(f">{name}\n{letters}\n" for name, letters in records), encoding="latin-1")
    return sample


def pairs_of(program: Program, workspace: Workspace) -> set[tuple[str, str]]:
    """The output is kept, and serves again until the program, its command or its files change."""
    command = program.search_command(workspace.database(program), Path())
    digest = hashlib.sha256(f"{command} {program.path.stat().st_mtime_ns}".encode())
    digest.update(program.job.queries.read_bytes())
    kept = workspace.output(f"recall-{digest.hexdigest()[:16]}")
    if not kept.exists():
        unfinished = workspace.output("recall")
        workspace.search(program, unfinished)
        unfinished.rename(kept)
    return {(row.query, row.subject) for row in program.rows(kept)}


def measure_recalls(
    first: Ours, programs: list[Program], queries: Path, workspace: Workspace
) -> list[Recall | None]:
    """The exact search is `first` without seeds. Exact peers and runs on other subjects have no recall."""
    exact = pairs_of(first.without_seeds().listing_all_pairs(queries), workspace)
    if not exact:
        raise BenchmarkError(f"{queries}: the exact search has no hit, so there is no recall to measure")
    peer_evalue = max(LEAST_PEER_EVALUE, first.limits().evalue)

    def recall_of(program: Program) -> Recall | None:
        if program.exact_gap_open is not None or program.job.subjects != first.job.subjects:
            return None
        run = program.listing_all_pairs(queries, None if isinstance(program, Ours) else peer_evalue)
        return Recall(len(exact & pairs_of(run, workspace)), len(exact))

    return [recall_of(program) for program in programs]
