"""Writes small valid files, from which the fuzzers start.

usage: make_seeds.py STRANDLINE FOLDER

Needs NCBI's makeblastdb, samtools and zstd. FOLDER gets one subfolder for each fuzzer.
"""

import bz2
import gzip
import lzma
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "common"))
from blast_taxonomy import add_further_taxa, write_names, write_tree

ROOT = Path(__file__).resolve().parents[2]
WITH_TAXA = [
    ROOT / "tests" / "databases" / name for name in ("proteins-v1-taxa.sldb", "bases-v1-lineages.sldb")
]
FASTA = {
    "prot": b">sp|P12345|ONE_TEST first\nMKVLEEFwhipQQQQQQQQQQQQQQUOX*AR\n>gnl|lab|two\nWHIP\n"
    b">gi|77|ref|NP_000001.1| a\x01pdb|1ABC|A b\nMKVL\n>four\nSIINFEKL\n",
    "nucl": b">gb|X00001.2| first\nACGTNNNNNNNNNNNNNNNNNNacgtacgtRYAAAAAAAAAAAC\n>lcl|two\nACG\n>3\nGGNcA\n",
}
SAM = (
    b"@HD\tVN:1.6\n@SQ\tSN:ref\tLN:99\n"
    b"a\t16\tref\t1\t60\t2H5M\t*\t0\t0\tAACGT\tIIIII\tNM:i:0\n"
    b"a\t256\tref\t9\t0\t5M\t*\t0\t0\t*\t*\n"
    b"b\t4\t*\t0\t0\t*\t*\t0\t0\tACNT\t*\n"
)


def run(*command: str | Path, given: bytes) -> bytes:
    environment = {**os.environ, "BLAST_USAGE_REPORT": "false"}
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, env=environment, check=True).stdout


def sequence_files() -> list[bytes]:
    protein = FASTA["prot"]
    bam = run("samtools", "view", "--no-PG", "-b", "-", given=SAM)
    return [
        *FASTA.values(),
        *(module.compress(protein) for module in (gzip, bz2, lzma)),
        run("zstd", "-c", given=protein),
        protein.decode().encode("utf-16"),
        "\ufeffTitle\r\n;remark\r\n>a\r\n 1 AC-GT\u00a0ac?\r\n//\r\n>\r\n>a\rACGU.".encode(),
        b"  1 acgtacgtac gtac\n",
        b"@a\nACGT\n+\nIIII\n@b\nAC.\nGT\n+b\n@II\nII\n",
        SAM,
        bam,
        gzip.decompress(bam),
    ]


def alignments() -> list[bytes]:
    stockholm = (
        b"# STOCKHOLM 1.0\n#=GS a DE first\n\na -EF..L\n#=GR a PP .9*..*\nb MEYkk-\n#=GC RF xxx..x\n\n"
        b"a WHIP\nb W~?P\n#=GC RF xxxx\n//\n# STOCKHOLM 1.0\n#=GF ID two\n#=GF DE more\nc MEEF\n//\n"
    )
    a3m = b">ss_conf\n99999\n>a\nMEEFL\n>b\n-EkkEYL\n\0>c\nWHIP\n>d\n----\n#e\n>e\nMEF\n>f\nM-F\n"
    checkpoint = (
        b"PssmWithParameters ::= { pssm { isProtein TRUE, numRows 28, numColumns 2, byRow FALSE,\n"
        b'query seq { id { local str "a" }, descr { title "one" },\n'
        b"inst { repr raw, mol aa, length 2, seq-data ncbistdaa '0C05'H } },\n"
        b"intermediateData { freqRatios { %s } }, finalData { scores { %s }, lambda { 27, 10, -2 } } },\n"
        b'params { rpsdbparams { matrixName "BLOSUM62" } } }\n'
    ) % (b",".join([b"{5,10,-2}"] * 28 + [b"{0,10,0}"] * 28), b",".join([b"-2", b"-1", b"-3", b"2"] * 14))
    return [
        checkpoint,
        stockholm,
        gzip.compress(stockholm),
        a3m,
        b"#2,3\t1,1\r\n" + a3m,
        b"Title\n>a\nME--\nFL\n>b\n-EKK YL\n",
        b"CLUSTAL W\n\na ME-- 2\nb -EKK 3\n   *\n\na FL\nb YL\n",
    ]


def matrices() -> list[bytes]:
    dna = b"# bases\n A C G T\nA 2 -3 -1 -3\nC -3 2 -3 -1\nG -1 -3 2 -3\nT -3 -1 -3 2\n"
    return [(ROOT / "data/matrices/BLOSUM62").read_bytes(), dna]


def databases(program: str, scratch: Path) -> list[bytes]:
    files = []
    for fasta in FASTA.values():
        run(program, "makedb", "-", "-o", scratch / "db", "--quiet", given=fasta)
        files.append((scratch / "db").read_bytes())
    return [*files, *(path.read_bytes() for path in WITH_TAXA)]


def taxon_files() -> list[bytes]:
    folder = ROOT / "tests" / "databases" / "taxonomy"
    lineages = WITH_TAXA[1].read_bytes()
    # The taxonomy is the last section, so the last entry of the directory says where it lies.
    (body_bytes,) = struct.unpack_from("<Q", lineages, len(lineages) - 32)
    offset, size = struct.unpack_from("<QQ", lineages, body_bytes - 16)
    return [
        lineages[offset : offset + size],
        (folder / "proteins.map").read_bytes(),
        (folder / "bases.lineages").read_bytes(),
        b'accession\taccession.version\ttaxid\tgi\nA1\tA1.2\t562\t7\n"a,b",9\n',
        b"primaryAccession\tstart\tstop\tpath\nx\t1\t9\tRoot;D_0__Bacteria;NA;\n>y Eukaryota;A [b=c]\nAC\n",
        b"1|1|no rank|\n2\t|\t1\t|\tdomain\t|\n3|2|genus|\n<file>1|root||scientific name|\n"
        b"2|B|B <b>|scientific name|\n3|C||scientific name|\n3|c||common name|\n2|b||blast name|\n"
        b"<file>4|5|\n5|3|\n",
    ]


ALIAS_LISTS = [
    (b"MEMB_BIT 1\nOIDLIST", b"\0\0\0\x01\xc0\0\0\0"),
    (b"SEQIDLIST", b"# IDs\nP12345 a\n"),
    (b"SEQIDLIST", b"\0\x20" + bytes(7) + b"\x01" + bytes(20) + b"\x01a"),
    (b"GILIST", b"\xff\xff\xff\xff\0\0\0\x01\0\0\0\x05"),
    (b"TAXIDLIST", b"0\n"),
]


def blast_databases(scratch: Path) -> list[bytes]:
    files = []
    for kind, fasta in FASTA.items():
        for options in (["-blastdb_version", "4"], ["-parse_seqids"]):
            run("makeblastdb", "-dbtype", kind, "-title", "t", "-out", scratch / "v", *options, given=fasta)
            parts = [(scratch / f"v.{kind[0]}{ending}").read_bytes() for ending in ("in", "hr", "sq")]
            files.append(b"<file>".join(parts))
        alias = files[-1] + b'<file># alias\nTITLE both\nDBLIST volume "volume"\nNSEQ 4\n'
        files += [alias + b"%s list\n<file>%s" % pair for pair in ALIAS_LISTS]
    run(
        "makeblastdb",
        "-dbtype",
        "prot",
        "-title",
        "t",
        "-out",
        scratch / "v",
        "-taxid",
        "561",
        given=FASTA["prot"],
    )
    add_further_taxa(scratch / "v", 561, [562, 564])
    volume = b"<file>".join((scratch / f"v.p{ending}").read_bytes() for ending in ("in", "hr", "sq"))
    files += [
        volume,
        volume + b"<file>DBLIST volume\nTAXIDLIST list\n<file>\xff\xff\xff\xff\0\0\0\x01\0\0\x02\x32",
    ]
    return files


def blast_id_indexes(scratch: Path) -> list[bytes]:
    # 1ABC has so many chains that version 5 gives their ordinals a tree of their own.
    chains = b"".join(b">gi|%d|pdb|1ABC|c%d\nMKVL\n" % (1000 + n, n) for n in range(600))
    files = []
    for fasta in (FASTA["prot"], FASTA["prot"] + chains):
        for version, endings in (("4", ("psi", "psd")), ("5", ("pdb",))):
            options = ["-out", scratch / "volume", "-parse_seqids", "-blastdb_version", version]
            run("makeblastdb", "-dbtype", "prot", "-title", "t", *options, given=fasta)
            parts = [(scratch / f"volume.{ending}").read_bytes() for ending in ("pni", "pnd", *endings)]
            files.append(b"<file>".join([b"%d ONE_TEST" % (fasta.count(b"\n") // 2), *parts]))
    return files


def blast_taxa(scratch: Path) -> list[bytes]:
    (scratch / "map").write_text("P12345 9606\n77 562\n1ABC_A 564\n")
    options = ["-out", scratch / "taxa", "-parse_seqids", "-taxid_map", scratch / "map"]
    run("makeblastdb", "-dbtype", "prot", "-title", "t", *options, given=FASTA["prot"])
    write_names(scratch)
    write_tree(scratch)
    lists, index, text, tree = (
        (scratch / name).read_bytes()
        for name in ("taxa.pot", "taxdb.bti", "taxdb.btd", "taxonomy4blast.sqlite3")
    )
    return [lists, tree, b"<file>".join([index, text]), b"<file>".join([index, text, tree])]


def main(program: str, folder: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        seeds = {
            "sequences": sequence_files(),
            "alignments": alignments(),
            "matrix": matrices(),
            "taxa": taxon_files(),
            "database": databases(program, Path(scratch)),
            "blast_database": blast_databases(Path(scratch)),
            "blast_ids": blast_id_indexes(Path(scratch)),
            "blast_taxa": blast_taxa(Path(scratch)),
        }
    for fuzzer, files in seeds.items():
        (folder / fuzzer).mkdir(parents=True, exist_ok=True)
        for number, data in enumerate(files):
            (folder / fuzzer / f"seed{number}").write_bytes(data)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(sys.argv[1], Path(sys.argv[2]))
