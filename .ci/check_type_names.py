"""Fails if two files define a type of the same name in the same namespace.

No compiler sees both, and the linker silently makes one destructor or inline function serve the two.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path


def shared_types(text: str) -> Iterator[str]:
    """Relies on clang-format's layout: namespaces are not indented, and a comment marks their end."""
    namespaces: list[str] = []
    for line in text.splitlines():
        if opened := re.match(r"namespace ([\w:]*) ?\{(?!.*\})", line):
            namespaces.append(opened[1])
        elif re.match(r"\} +// namespace", line):
            namespaces.pop()
        elif (found := re.match(r"(?:class|struct|enum class) (\w+) (?:final )?[:{]", line)) and all(
            namespaces
        ):
            yield "::".join([*namespaces, found[1]])


def main(paths: list[str]) -> bool:
    places = defaultdict(set)
    for path in paths:
        for name in shared_types(Path(path).read_text()):
            places[name].add(path)
    clashes = {name: files for name, files in places.items() if len(files) > 1}
    for name, files in clashes.items():
        print(f"{name} is defined in {' and '.join(sorted(files))}")
    return not clashes


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1:]) else 1)
