"""Prints results as Markdown."""

import os
import re
import shutil
import subprocess
from pathlib import Path
from statistics import median

from .measure import Result


def has_recall(results: list[Result]) -> bool:
    return any(result.recall for result in results)


def header(results: list[Result]) -> str:
    figures = ["Runs", "Wall, s", "Ratio", *(["Recall"] if has_recall(results) else [])]
    figures += ["Scan, s", "TCUPS", "Peak RSS, MB", "Wall / scan", "Pairs aligned/s"]
    return f"| Job | Program | {' | '.join(figures)} | Check |\n|---|---|{'--:|' * len(figures)}---|"


def hardware() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    parts = [
        model[1] if model else os.uname().machine,
        f"{len(os.sched_getaffinity(0))} logical cores",
        f"{memory / 2**30:.0f} GiB",
    ]
    if shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=name", "--format=csv,noheader"]
        answer = subprocess.run(query, capture_output=True, text=True, check=False)
        parts += answer.stdout.splitlines() if answer.returncode == 0 else []
    return f"Hardware: {', '.join(parts)}. Times are medians; a ratio is to the first row of its job."


def wall_seconds(result: Result) -> float:
    return median(timing.seconds for timing in result.timings)


def recall_cell(result: Result) -> str:
    recall = result.recall
    return f"{recall.found_pairs / recall.exact_pairs:.1%} of {recall.exact_pairs:,}" if recall else ""


def scan_cells(result: Result) -> list[str]:
    scans = [timing.scan for timing in result.timings if timing.scan and timing.scan.seconds > 0]
    if not scans:
        return ["", ""]
    seconds = median(scan.seconds for scan in scans)
    text = f"{seconds:.3g}"
    if kernel := median(scan.kernel_seconds for scan in scans):
        text += f" (copies {median(scan.copy_seconds for scan in scans):.3g}, kernels {kernel:.3g})"
    return [text, f"{scans[0].cells / seconds / 1e12:.3g}"]


def aligner_cells(result: Result) -> list[str]:
    """What follows the scan. Each figure is taken within one run, and then the median."""
    runs = [(timing.seconds, timing.scan) for timing in result.timings if timing.scan]
    ratios = [wall / scan.seconds for wall, scan in runs if scan.seconds > 0]
    rates = [scan.pairs_a_second for _, scan in runs if scan.pairs_a_second > 0]
    return [f"{median(ratios):.2f}" if ratios else "", f"{median(rates):,.0f}" if rates else ""]


def rows(job: str, results: list[Result]) -> str:
    lines = []
    for result in results:
        cells = [
            job if result is results[0] else "",
            f"`{result.label}`",
            str(len(result.timings)),
            f"{wall_seconds(result):.3f}",
            f"{wall_seconds(result) / wall_seconds(results[0]):.2f}",
            *([recall_cell(result)] if has_recall(results) else []),
            *scan_cells(result),
            f"{max(timing.peak_bytes for timing in result.timings) / 1e6:,.0f}",
            *aligner_cells(result),
            result.remark,
        ]
        lines.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    return "\n".join(lines)
