"""Names the skipped test cases in CTest's log and counts all cases; CTest itself counts only programs."""

import re
import sys
from pathlib import Path


def total(pattern: str, log: str) -> int:
    return sum(int(count) for count in re.findall(pattern, log, re.MULTILINE))


def main(log_path: str) -> None:
    log = Path(log_path).read_text(errors="replace")
    # GoogleTest prints "FILE:LINE: Skipped", the reason, and then the case with its time.
    for reason, name in re.findall(r": Skipped\n(.*)\n*\[  SKIPPED \] (\S+)", log):
        print(f"skipped {name}: {reason}")
    for name, reason in re.findall(r"\((\S+)\)(?:\n.*)? \.\.\. skipped (.*)", log):
        print(f"skipped {name}: {reason}")

    unittest_failed = total(r"^FAILED \(failures=(\d+)", log) + total(r"^FAILED \(.*errors=(\d+)", log)
    unittest_skipped = total(r"^(?:OK|FAILED) \(.*skipped=(\d+)", log)
    passed = total(r"^\[  PASSED  \] (\d+) test", log) + len(
        re.findall(r"(?:^| \.\.\. )ok$", log, re.MULTILINE)
    )
    failed = total(r"^\[  FAILED  \] (\d+) test", log) + unittest_failed
    skipped = total(r"^\[  SKIPPED \] (\d+) test", log) + unittest_skipped
    # A program that crashes prints no count of its own.
    failed = max(failed, len(re.findall(r"^Test Failed\.$", log, re.MULTILINE)))
    print(f"{passed} passed, {failed} failed, {skipped} skipped")


if __name__ == "__main__":
    main(sys.argv[1])
