"""Writes the files of BLAST's taxonomy that NCBI's programs read but do not make."""

import sqlite3
import struct
from contextlib import closing
from pathlib import Path

NAMES = {
    2: "Bacteria\teubacteria\tbacteria\tBacteria",
    561: "Escherichia\tEscherichia\tenterobacteria\tBacteria",
    562: "Escherichia coli\tE. coli\tenterobacteria\tBacteria",
    564: "Escherichia fergusonii\tEscherichia fergusonii\tenterobacteria\tBacteria",
    9606: "Homo sapiens\thuman\tprimates\tEukaryota",
    10090: "Mus musculus\thouse mouse\trodents\tEukaryota",
    32630: "synthetic construct\tsynthetic construct\tunclassified\t-",
}
PARENTS = {1: 1, 2: 1, 561: 2, 562: 561, 564: 561, 2759: 1, 9606: 2759, 10090: 2759, 32630: 1}


def write_names(folder: Path) -> None:
    index, text = struct.pack(">6I", 0x8739, len(NAMES), 0, 0, 0, 0), b""
    for taxon, names in sorted(NAMES.items()):
        index += struct.pack(">2I", taxon, len(text))
        text += names.encode()
    (folder / "taxdb.bti").write_bytes(index)
    (folder / "taxdb.btd").write_bytes(text)


def write_tree(folder: Path, parents: dict[int, int] = PARENTS) -> None:
    path = folder / "taxonomy4blast.sqlite3"
    path.unlink(missing_ok=True)
    with closing(sqlite3.connect(path)) as tree:
        tree.executescript(
            "PRAGMA page_size = 512; PRAGMA synchronous = OFF;"
            "CREATE TABLE TaxidInfo(taxid INTEGER PRIMARY KEY, parent INTEGER);"
            "CREATE INDEX TaxidInfoCompositeIdx_parent ON TaxidInfo(parent, taxid);"
        )
        tree.executemany("INSERT INTO TaxidInfo VALUES (?, ?)", parents.items())
        tree.commit()


def add_further_taxa(volume: Path, main: int, further: list[int]) -> None:
    """To each header of a protein volume whose taxon is `main`. Version 5's lists do not change."""

    def integer(number: int) -> bytes:
        size = number.bit_length() // 8 + 1
        return bytes([2, size]) + number.to_bytes(size, "big")

    taxon = b"\xa2\x80" + integer(main) + bytes(2)
    extended = taxon + b"\xa4\x80\x30\x80" + b"".join(map(integer, further)) + bytes(4)
    index_path, headers_path = Path(f"{volume}.pin"), Path(f"{volume}.phr")
    index, headers = index_path.read_bytes(), headers_path.read_bytes()
    # The index ends with the offsets of the headers and then those of the sequences.
    end = index.rindex(struct.pack(">2I", len(headers), 1)) + 4
    layout = f">{(len(index) - end) // 4}I"
    begin = end - struct.calcsize(layout)
    starts = [len(headers[:at].replace(taxon, extended)) for at in struct.unpack(layout, index[begin:end])]
    index_path.write_bytes(index[:begin] + struct.pack(layout, *starts) + index[end:])
    headers_path.write_bytes(headers.replace(taxon, extended))
