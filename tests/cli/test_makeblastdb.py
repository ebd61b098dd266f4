"""Our makeblastdb writes what NCBI's does, and leaves a whole database or none."""

import gzip
import re
import resource
import shutil
import signal
import subprocess
import unittest

from blast_taxonomy import write_names
from cli_case import BASES, RESIDUES, CliCase, rows_of
from example_case import ROOT, STRANDLINE
from test_blast import HAS_NCBI, LINKS, NCBI

OLD_RELEASE = ROOT / "tests" / "databases" / "release-0.1.0"
DATE = re.compile(rb"\w{3} \d+, \d{4}  \d+:\d\d [AP]M")

# NCBI's searches can report each of these. A {} stands for five digits.
SEARCHABLE_FORMS = """
    plain{} Mixed_Case{} 1{} 0{} lcl|2{} lcl|WP_0{}.1 lcl|a[{}] a|b{} a|b{}| contig{}:1-20
    WP_0{}.1 wp_1{}.02 NC_0{}.3 P{} Q{}.2 AAA{}.1 CAA{} U{}.1 AB1{}
    sp|P{}|A{}_RABIT tr|q{}.2|b{}_x sp||C{}_D gb|aaa{}.1|Name{} gb||N{} emb|X{}| ref|NP_0{}.2|
    pir||A{} pir|B{}| pir|C{}.2|Nm{} prf||1{}A prf|X{}|nm{} pat|US|1{}|7 pgp|us|re{}|07
    gnl|db|Text{} gnl|db|1{} gnl|db|0{} gnl|db|30000{} gnl|dbSNP|rs{}|x|y
    pdb|1ABC|a{} pdb|2abc|Z{} 3ABC_{} pdb|4ABC_{}
    gi|1{}|ref|NP_1{}.2| ref|NP_2{}.2|gi|2{} gi|03{}|lcl|foo{} gi|30000{}|gnl|db|x{} gi|4{}|pir||D{}
    lcl|a{}|gb|Y{}.1| gnl|a|b{}|lcl|c{} gnl|x|y{}|gb|AAB{}.1| gb|AAD{}||emb|CAB{}.1|
    gb|AAE{}.1||sp|O{}|E{}_F gb|AAF{}.1|gb|gi|5{} prf||Y{}|gb|AAG{}.1| pat|US|2{}|1|gnl|q|r{}
"""
OTHER_FORMS = "bbs|1{} bbm|1{} gim|1{} gpp|GPC_{}.1| nat|AT_{}.1| tpg|DAA{}.1| gnl||x{}"
TEXTS = ["", " plain", " dots...", " blanks,;  ", "  two  blanks", "\ta\ttab", " a >b", " long" * 60]


class MakeblastdbCase(CliCase):
    def ours(self, *words, **how):
        return self.run_command(LINKS / words[0], *words[1:], **how)

    def make(self, *flags, dbtype="prot", out="d", **how):
        return self.ours("makeblastdb", "-in", "in.fa", "-dbtype", dbtype, "-out", out, *flags, **how)

    def write_proteins(self, titles):
        self.write_fasta("in.fa", [(title, self.letters(RESIDUES, 70)) for title in titles])

    def dump(self, columns, db="d"):
        return self.ours("blastdbcmd", "-db", db, "-entry", "all", "-outfmt", columns).stdout

    def contents(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


@unittest.skipUnless(HAS_NCBI and shutil.which("mdb_dump"), "BLAST+ or LMDB's tools are not installed")
class LikeNcbiTest(MakeblastdbCase):
    def setUp(self):
        super().setUp()
        if "2.12" not in self.ncbi("makeblastdb", "-version"):
            self.skipTest("the files are those of BLAST+ 2.12")
        self.serial = 10000

    def ncbi(self, program, *words, **how):
        return self.run_command(NCBI["blastp"].removesuffix("blastp") + program, *words, **how).stdout

    def word(self, form):
        self.serial += self.random.randint(1, 9)
        return form.replace("{}", str(self.serial))

    def awkward_titles(self, count):
        def header():
            return self.word(
                self.random.choice((SEARCHABLE_FORMS + OTHER_FORMS).split())
            ) + self.random.choice(TEXTS)

        return ["\x01".join(header() for _ in range(self.random.choice([1, 1, 3]))) for _ in range(count)]

    def awkward_bases(self):
        def piece():
            if self.random.random() < 0.6:
                return self.letters(BASES + "acgtU", self.random.randint(1, 40))
            return self.random.choice("NNNRYSWKMBDHV-") * self.random.choice([1, 1, 2, 15, 16])

        return self.letters(BASES, 80) + "".join(piece() for _ in range(self.random.randint(0, 6)))

    def comparable(self, path):
        if path.suffix[2:] in ("db", "tf"):
            return re.sub(r"mapsize=\d+", "", self.run_command("mdb_dump", "-n", "-a", path).stdout)
        data = path.read_bytes()
        if path.suffix[2:] == "in":
            date = DATE.search(data)
            end = date.start() + int.from_bytes(data[date.start() - 4 : date.start()], "big")
            self.assertEqual(end % 8, 0)
            return data[: date.start() - 4] + data[end:]
        return DATE.sub(b"", data) if path.suffix[2:] == "al" else data

    def assert_same_files(self, *flags, dbtype="prot"):
        for folder in ("ours", "theirs"):
            shutil.rmtree(self.folder / folder, ignore_errors=True)
        self.make(*flags, dbtype=dbtype, out="ours/d")
        self.ncbi("makeblastdb", "-in", "in.fa", "-dbtype", dbtype, "-out", "theirs/d", *flags)
        ours, theirs = (sorted((self.folder / folder).iterdir()) for folder in ("ours", "theirs"))
        self.assertEqual([path.name for path in ours], [path.name for path in theirs], flags)
        for one, other in zip(ours, theirs, strict=True):
            self.assertTrue(self.comparable(one) == self.comparable(other), f"{one.name} with {flags}")

    def test_proteins_with_every_form_of_id(self):
        letters = RESIDUES * 3 + "BJZX*UOacd"
        self.write_fasta("in.fa", [(title, self.letters(letters, 90)) for title in self.awkward_titles(700)])
        for version in (4, 5):
            for flags in ([], ["-hash_index"], ["-parse_seqids"], ["-parse_seqids", "-max_file_sz", "40KB"]):
                self.assert_same_files("-blastdb_version", version, *flags)

    def test_bases_in_both_layouts_of_ambiguity(self):
        records = [(title, self.awkward_bases()) for title in self.awkward_titles(300)]
        records += [
            ("gap", "ACGT" * 30 + "N" * 9000 + "R"),
            *((f"short{n}", "ACGTACG"[:n]) for n in range(3, 8)),
        ]
        self.write_fasta("in.fa", records)
        self.assert_same_files("-parse_seqids", "-hash_index", dbtype="nucl")
        self.assert_same_files("-parse_seqids", "-blastdb_version", 4, dbtype="nucl")
        self.assert_same_files("-max_file_sz", "9KiB", dbtype="nucl")
        self.write_fasta("in.fa", [("long", "ACGT" * (1 << 22) + "NAR")])
        self.assert_same_files(dbtype="nucl")

    def test_unparsed_titles(self):
        self.write_proteins(
            ["first", "", "  ", " indented", "\x01a b\x01", "a|b|c d", "twin", "twin", "x" * 70000]
        )
        self.assert_same_files()

    def test_gis_alone_and_chains_that_differ_by_case(self):
        for titles in (
            [f"gi|{gi}" for gi in [*self.random.sample(range(1, 10**6), 600), 3 * 10**9]],
            ["1ABC_a", "1ABC_A", "pdb|1ABC|aa", "pdb|1ABC|AA", "pdb|1ABC|", "pdb|1ABCB", "2abc"],
        ):
            self.write_proteins(titles)
            for version in (4, 5):
                self.assert_same_files("-parse_seqids", "-blastdb_version", version)

    def test_the_same_ids_are_duplicates(self):
        # A comma separates two sequences, and a semicolon two headers of one.
        refused = """a,A 1abc_A,1ABC_A sp|P12345|A,tr|P12345|B pir|A|B,pir|C|B gi|5,gi|5|lcl|a
            a;b,b;a b;c,b gnl|d|a,gnl|D|A"""
        allowed = """gb|X1.1|,emb|X1.1| WP_000001.1,WP_000001 pir|A|B,pir|A|C gi|5|lcl|a,gi|6|lcl|a
            b,b;c gnl|d|a,d:a"""
        for status, pairs in [(1, refused), (0, allowed)]:
            for pair in pairs.split():
                self.write_proteins(pair.replace(";", " text\x01").split(","))
                done = self.make("-parse_seqids", status=status)
                self.assertEqual("Duplicate seq_ids are found" in done.stderr, status == 1)
                self.ncbi("makeblastdb", "-in", "in.fa", "-dbtype", "prot", "-parse_seqids", status=status)

    def test_searches_print_the_same_ids(self):
        self.write_proteins(
            [self.word(form) + " text\x01" + self.word("WP_9{}.1") for form in SEARCHABLE_FORMS.split()]
        )
        columns = "6 sseqid sacc saccver sgi sallseqid sallacc sallgi"
        search = ["blastp", "-query", "in.fa", "-db", "d", "-evalue", "1e-20", "-outfmt", columns]
        for version in (4, 5):
            self.make("-parse_seqids", "-blastdb_version", version)
            theirs = self.ncbi(*search)
            self.assertEqual(len(rows_of(theirs)), len(SEARCHABLE_FORMS.split()))
            self.assert_same_text(self.ours(*search).stdout, theirs)

    def test_ncbi_programs_use_a_database_in_many_volumes(self):
        names = [f"WP_{number:06}.1" for number in range(1, 111)]
        self.write_proteins(names)
        self.make("-parse_seqids", "-max_file_sz", "100B")
        self.assertIn("d.109.pin", self.files())
        # blastdbcheck fails on any database unless it finds the name of taxon 9606.
        write_names(self.folder)
        self.assertNotIn("FAILURE", self.ncbi("blastdbcheck", "-db", "d", "-full"))
        found = self.ncbi("blastdbcmd", "-db", "d", "-entry", ",".join(names), "-outfmt", "%a")
        self.assertEqual(found.split(), names)
        (self.folder / "ids").write_text("WP_000105.1\n")
        self.ncbi("blastdb_aliastool", "-seqid_file_in", "ids", "-seqid_file_out", "ids.bsl")
        self.ncbi("blastdb_aliastool", "-dblist", "d", "-dbtype", "prot", "-out", "all", "-title", "All")
        search = ["-query", "in.fa", "-db", "all", "-evalue", "1e-20", "-outfmt", "6 saccver"]
        self.assertEqual(self.ncbi("psiblast", *search, "-seqidlist", "ids.bsl"), "WP_000105.1\n")

    def test_the_log(self):
        self.write_proteins(["a", "b"])
        make = ["makeblastdb", "-in", "in.fa", "-dbtype", "prot", "-out", "./d", "-max_file_sz", "2GB"]
        self.ours(*make)
        theirs, ours = (
            re.sub(r"time: .*| in \S+ seconds", "", log)
            for log in (self.ncbi(*make), self.ours(*make).stdout)
        )
        self.assertEqual(ours, theirs)


class InputTest(MakeblastdbCase):
    def test_what_ncbi_refuses_or_garbles(self):
        with gzip.open(self.folder / "in.fa", "wt", encoding="utf-8") as file:
            file.write(
                "@r1 Müller\nACGTN\n+\nIIIII\n@ r2\nACG\n+\nIII\n@\nAC\n+\nII\n@gi|5000000000\nA\n+\nI\n"
            )
        self.make("-parse_seqids", dbtype="nucl")
        self.assertEqual(self.dump("%s %t").split("\n")[0], "ACGTN Müller")
        for number, name in enumerate(["r1", "r2", "Subject_3", "gi|5000000000"]):
            found = self.ours("blastdbcmd", "-db", "d", "-entry", name, "-outfmt", "%o")
            self.assertEqual(found.stdout, f"{number}\n")

    def test_volumes_of_a_name_with_a_blank(self):
        self.write_proteins(["a", "b", "c"])
        self.make("-max_file_sz", "100", out="my d")
        self.assertEqual(self.dump("%t", db='"my d"'), "a\nb\nc\n")

    def test_sizes_that_are_refused(self):
        self.write_proteins(["a"])
        for size in ("4GiB", "1TB", "big", "1XB", "-1"):
            words = ["makeblastdb", "-in", "in.fa", "-dbtype", "prot", "-max_file_sz", size]
            self.assert_fails(1, "max_file_sz", *words)


class ReplacingTest(MakeblastdbCase):
    def setUp(self):
        super().setUp()
        self.write_proteins([f"gi|{number}|lcl|old{number}" for number in range(1, 9)])
        self.make("-parse_seqids", "-hash_index", "-max_file_sz", "200B")

    def test_nothing_of_an_older_database_is_left(self):
        self.make("-blastdb_version", 4)
        self.assertEqual(self.files(), ["d.phr", "d.pin", "d.psq", "in.fa"])
        self.make("-max_file_sz", "400B", "-blastdb_version", 4)
        self.assertEqual([name for name in self.files() if name.count(".") == 1], ["d.pal", "in.fa"])

    def test_a_database_that_only_looks_like_a_volume_stays(self):
        self.make(out="e.00")
        self.make(out="e")
        self.assertIn("e.00.psq", self.files())

    def test_a_failed_run_changes_nothing(self):
        self.write_proteins([*(f"new{number}" for number in range(300)), "new299"])
        before = self.contents()
        self.make("-parse_seqids", "-max_file_sz", "5KB", status=1)
        self.assertEqual(self.contents(), before)

        def limit_file_size():
            resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

        make = [
            STRANDLINE,
            "makeblastdb",
            "-in",
            "in.fa",
            "-dbtype",
            "prot",
            "-out",
            "d",
            "-max_file_sz",
            "5KB",
        ]
        done = subprocess.run(make, cwd=self.folder, capture_output=True, preexec_fn=limit_file_size)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"d.ptf: cannot write", done.stderr)
        self.assertEqual(self.contents(), before)

    def test_an_interrupted_run_changes_nothing(self):
        before = self.contents()
        process = self.start(
            "makeblastdb", "-dbtype", "prot", "-out", "d", "-max_file_sz", "100KB", stdin=subprocess.PIPE
        )
        # The pipe holds little, so most of this has been read when the write returns.
        process.stdin.write(f">a\n{self.letters(RESIDUES, 1000)}\n".encode() * 8000)
        process.stdin.flush()
        process.terminate()
        self.assertEqual(process.wait(), -signal.SIGTERM)
        self.assertEqual(self.contents(), before)


class OldReleaseTest(MakeblastdbCase):
    def test_its_database_opens_and_can_be_replaced(self):
        shutil.copytree(OLD_RELEASE, self.folder, dirs_exist_ok=True)
        entry = self.ours("blastdbcmd", "-db", "proteins", "-entry", "P12345").stdout
        hits = self.ours("blastp", "-db", "proteins", "-outfmt", "6 sseqid", stdin=entry).stdout
        self.assertEqual(hits.split()[0], "sp|P12345|TEST_RABIT")

        everything = self.dump("%a %t %s", db="proteins")
        self.ours(
            "makeblastdb", "-in", "proteins", "-input_type", "blastdb", "-dbtype", "prot", "-out", "copy"
        )
        self.assertEqual(self.dump("%a %t %s", db="copy"), everything)

        (self.folder / "in.fa").write_text(entry)
        self.make("-blastdb_version", 4, out="proteins")
        self.assertEqual(len(list(self.folder.glob("proteins.*"))), 3)
        self.assertEqual(self.ours("blastdbcmd", "-db", "proteins", "-entry", "all").stdout, entry)
