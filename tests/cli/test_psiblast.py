"""psiblast and tblastn -in_pssm: rounds in each format, the files of profiles, and their clients."""

import importlib.util
import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from cli_case import RESIDUES, CliCase, gene_of, rows_of
from example_case import ROOT, STRANDLINE

LINKS = Path(STRANDLINE).parent / "blast"
NCBI = shutil.which("psiblast")
HAS_NCBI = NCBI is not None and Path(NCBI).resolve().name != "strandline"
HAS_BIOPERL = (
    shutil.which("perl") is not None
    and subprocess.run(["perl", "-MBio::SearchIO", "-e1"], capture_output=True, check=False).returncode == 0
)
LENGTH = 150
NEAR, FAR = {f"near{i}" for i in range(20)}, {f"far{i}" for i in range(3)}
SEARCH = "psiblast -db d -evalue 1e-5"
ROUNDS = f"{SEARCH} -query all.fa -num_iterations 0"


class PsiblastCase(CliCase):
    """The near members are mosaics of the query and an unrelated protein, which the far ones resemble."""

    def setUp(self):
        super().setUp()
        self.protein = self.letters(RESIDUES, LENGTH)
        unrelated = self.letters(RESIDUES, LENGTH)
        self.members = {name: self.mosaic(self.protein, unrelated) for name in sorted(NEAR)}
        self.members |= {name: self.mutated(unrelated, RESIDUES, 5) for name in sorted(FAR)}
        self.loner = self.letters(RESIDUES, 90)
        others = {f"other{i}": self.letters(RESIDUES, 200) for i in range(100)}
        self.fasta("d.fa", **self.members, **others, loner=self.loner)
        self.blast("makeblastdb -in d.fa -dbtype prot -out d")
        self.write_fasta("q.fa", [("q the family", self.protein)])
        self.fasta("all.fa", q=self.protein, none="WWCCWWCCHH", single=self.loner)
        self.fasta("msa.fa", q=self.protein, **{name: self.members[name] for name in sorted(NEAR)})

    def mosaic(self, one, other):
        return "".join(self.random.choices(pair, (3, 2))[0] for pair in zip(one, other, strict=True))

    def blast(self, line, *more):
        program, *words = line.split()
        done = self.run_command(LINKS / program, *words, *more)
        self.assertEqual(done.stderr, "")
        return done.stdout

    def ncbi(self, line, *more):
        program, *words = line.split()
        return self.run_command(Path(NCBI).with_name(program), *words, *more).stdout

    def subjects(self, line, run=None):
        return set((run or self.blast)(line, "-outfmt", "6 sseqid").split())


class RoundsTest(PsiblastCase):
    # Query, round and subjects.
    EXPECTED = (
        ("q", 1, NEAR),
        ("q", 2, NEAR | FAR),
        ("q", 3, NEAR | FAR),
        ("none", 1, set()),
        ("single", 1, {"loner"}),
        ("single", 2, {"loner"}),
    )

    def test_one_round_is_blastp(self):
        line = "-query all.fa -db d -outfmt 6"
        self.assertEqual(self.blast(f"psiblast {line}"), self.blast(f"blastp {line}"))

    def test_tables(self):
        text = self.blast(ROUNDS, "-outfmt", "7 sseqid")
        parts = text.split("# PSIBLAST 2.12.0+\n")[1:]
        for part, (query, number, subjects) in zip(parts, self.EXPECTED, strict=True):
            self.assertTrue(part.startswith(f"# Iteration: {number}\n# Query: {query}\n"), part)
            self.assertEqual(set(re.findall(r"(?m)^\w+$", part)), subjects)
        self.assertEqual([i for i, part in enumerate(parts) if "\n\nSearch has CONVERGED!\n" in part], [2, 5])
        for layout in (6, 10):
            self.assertEqual(self.blast(ROUNDS, "-outfmt", f"{layout} sseqid"), re.sub("#.*\n", "", text))
        self.assertNotIn("CONVERGED", self.blast(f"{SEARCH} -query q.fa -num_iterations 2 -outfmt 6"))

    def test_the_inclusion_threshold(self):
        line = f"{SEARCH} -query q.fa -num_iterations 3 -inclusion_ethresh 0"
        self.assertEqual(self.subjects(line), NEAR)

    def test_xml(self):
        root = ElementTree.fromstring(self.blast(ROUNDS, "-outfmt", 5))
        self.assertEqual(root.findtext("BlastOutput_program"), "psiblast")
        for i, (part, (query, _, subjects)) in enumerate(
            zip(root.iter("Iteration"), self.EXPECTED, strict=True)
        ):
            self.assertEqual(part.findtext("Iteration_iter-num"), str(i + 1))
            self.assertEqual(part.findtext("Iteration_query-def"), query)
            self.assertEqual({hit.text for hit in part.iter("Hit_def")}, subjects)
        for hsp in root.iter("Hsp"):
            self.assertEqual(
                int(hsp.findtext("Hsp_positive")), len(hsp.findtext("Hsp_midline").replace(" ", ""))
            )

    def test_json(self):
        def results(line):
            reports = json.loads(self.blast(line, "-outfmt", 15))["BlastOutput2"]
            return [report["report"]["results"] for report in reports]

        def titles(search):
            return {hit["description"][0]["title"] for hit in search["hits"]}

        rounds = [part for result in results(ROUNDS) for part in result["iterations"]]
        found = [(part["search"]["query_title"], part["iter_num"], titles(part["search"])) for part in rounds]
        self.assertEqual(tuple(found), self.EXPECTED)
        pairs = results(ROUNDS.replace("-db d", "-subject d.fa"))
        self.assertEqual([len(result["bl2seq"]) for result in pairs], [3, 1, 2])

    def test_pairwise(self):
        parts = re.split(r"\nResults from round \d+\n\n\nQuery= ", self.blast(ROUNDS))[1:]
        self.assertEqual(len(parts), len(self.EXPECTED))
        self.assertNotIn("found again", parts[0])
        tables = re.search(
            r"(?s)and found again:\n\n(.*)\nSequences not found [^\n]*:\n\n(.*?)\n\n>", parts[1]
        )
        self.assertEqual([set(re.findall(r"(?m)^\w+", table)) for table in tables.groups()], [NEAR, FAR])
        self.assertRegex(parts[2], r"used: \d+\n\nSearch has CONVERGED!\Z")
        self.assertIn('data-query="q (round 2)"', self.blast(ROUNDS, "-html"))

    def test_a_location_holds_in_every_round(self):
        line = f"{SEARCH} -query q.fa -query_loc 31-140 -num_iterations 2 -out_ascii_pssm table"
        for start, end, length in rows_of(self.blast(line, "-outfmt", "6 qstart qend qlen").split("\n\n")[0]):
            self.assertTrue(31 <= int(start) <= int(end) <= 140 and int(length) == LENGTH)
        rows = [row.split() for row in self.read("table").decode().splitlines()[3 : 3 + LENGTH]]
        self.assertEqual("".join(row[1] for row in rows), self.protein)
        kinds_seen = [sum(share != "0" for share in row[22:42]) for row in rows]
        self.assertLessEqual(max(kinds_seen[:30] + kinds_seen[140:]), 1)
        self.assertGreater(kinds_seen[30:140].count(2), 90)

    @unittest.skipUnless(importlib.util.find_spec("Bio"), "Biopython is not installed")
    def test_biopython(self):
        from Bio.Blast import NCBIXML

        self.blast(ROUNDS, "-outfmt", 5, "-out", "hits.xml")
        with (self.folder / "hits.xml").open() as file:
            found = [{hit.hit_def for hit in record.alignments} for record in NCBIXML.parse(file)]
        self.assertEqual(found, [subjects for _, _, subjects in self.EXPECTED])

    @unittest.skipUnless(HAS_BIOPERL, "BioPerl is not installed")
    def test_bioperl(self):
        self.blast(ROUNDS, "-out", "hits.txt")
        script = ROOT / "tests" / "report" / "read_with_bioperl.pl"
        rows = rows_of(self.run_command("perl", script, "hits.txt").stdout)
        self.assertEqual(
            sorted((row[0].strip(), row[1].strip()) for row in rows),
            sorted((query, subject) for query, _, subjects in self.EXPECTED for subject in subjects),
        )

    @unittest.skipUnless(shutil.which("mafft-homologs") and shutil.which("ruby"), "MAFFT is not installed")
    def test_mafft_homologs(self):
        self.fasta("pair.fa", q=self.protein, near0=self.members["near0"])
        # Without -l it would ask NCBI's server.
        command = [
            "mafft-homologs",
            "-l",
            "-d",
            "d",
            "-f",
            "-w",
            "-e",
            "1e-5",
            "-o",
            "--maxiterate 0",
            "pair.fa",
        ]
        aligned = self.run_command("env", f"MAFFT_BLAST={LINKS / 'psiblast'}", *command).stdout
        self.assertGreaterEqual(aligned.count(">"), len(NEAR | FAR))

    @unittest.skipUnless(shutil.which("blastpgp"), "the legacy wrappers are not installed")
    def test_blastpgp(self):
        line = "blastpgp -i q.fa -d d -j 2 -h 0.001 -e 1e-5 -m 8 -Q table -C checkpoint --path"
        self.assertIn("\tfar0\t", self.run_command(*line.split(), LINKS).stdout)
        self.assertLessEqual({"table", "checkpoint"}, set(self.files()))


class ProfileFilesTest(PsiblastCase):
    def written(self, line):
        """The contents of the checkpoints that a run writes, by the endings of their names."""
        self.blast(f"{SEARCH} {line} -out_pssm p -out_ascii_pssm table")
        paths = sorted(self.folder.glob("p*"))
        self.assertEqual(
            [path.suffix for path in sorted(self.folder.glob("table*"))], [p.suffix for p in paths]
        )
        contents = {path.suffix: path.read_text() for path in paths}
        for path in [*paths, *self.folder.glob("table*")]:
            path.unlink()
        return contents

    def test_which_profile_is_written(self):
        each = self.written("-query q.fa -num_iterations 2 -save_each_pssm -save_pssm_after_last_round")
        self.assertEqual(list(each), [".1", ".2"])
        self.assertNotEqual(each[".1"], each[".2"])
        self.assertEqual(self.written("-query q.fa"), {})
        self.assertEqual(self.written("-query q.fa -save_pssm_after_last_round"), {"": each[".1"]})
        self.assertEqual(self.written("-query q.fa -num_iterations 2"), {"": each[".1"]})
        self.assertEqual(self.written("-query q.fa -num_iterations 9"), {"": each[".2"]})
        self.assertEqual(list(self.written("-query q.fa -num_iterations 2 -inclusion_ethresh 0")), [""])
        self.assertEqual(list(self.written("-in_msa msa.fa")), [""])
        self.fasta("none.fa", none="WWCCWWCCHH")
        self.assertEqual(self.written("-query none.fa -num_iterations 2 -save_pssm_after_last_round"), {})

    def test_several_queries(self):
        def titles(line):
            return [re.search('title "(.*)"', text)[1] for text in self.written(line).values()]

        self.assertEqual(titles("-query all.fa -num_iterations 0"), ["single"])
        self.assertEqual(titles("-query all.fa -num_iterations 0 -save_each_pssm"), ["q", "q", "single"])

    def test_a_search_starts_from_an_alignment_or_a_checkpoint(self):
        self.assertEqual(self.subjects(f"{SEARCH} -in_msa msa.fa -out_pssm p"), NEAR | FAR)
        self.assertEqual(self.subjects(f"{SEARCH} -in_pssm p"), NEAR | FAR)
        self.assertEqual(self.subjects(f"{SEARCH} -in_msa msa.fa -ignore_msa_master"), NEAR | FAR)
        self.assertIn("# Query: near0\n", self.blast(f"{SEARCH} -in_msa msa.fa -msa_master_idx 2 -outfmt 7"))

    def write_genes(self):
        self.fasta("genes.fa", **{name: gene_of(letters) for name, letters in self.members.items()})
        self.blast("makeblastdb -in genes.fa -dbtype nucl -out genes")

    def test_tblastn(self):
        self.write_genes()
        self.blast(f"{SEARCH} -in_msa msa.fa -out_pssm p")
        line = "tblastn -db genes -evalue 1e-5 -in_pssm p"
        self.assertEqual(self.subjects(f"{line} -task tblastn-fast"), NEAR | FAR)
        self.assertTrue(self.blast(f"{line} -outfmt 7").startswith("# PSITBLASTN 2.12.0+\n# Query: q\n"))
        report = json.loads(self.blast(f"{line} -outfmt 15"))["BlastOutput2"][0]["report"]
        self.assertEqual(report["results"]["iterations"][0]["iter_num"], 1)

    def test_refusals(self):
        self.blast(f"{SEARCH} -in_msa msa.fa -out_pssm p.1")
        (self.folder / "cut").write_bytes(self.read("p.1")[:2000])
        for message, flags in [
            ("cannot be used together", "-in_msa msa.fa -in_pssm p.1"),
            ("cannot be used together", "-in_msa msa.fa -query q.fa"),
            ("cannot be used together", "-in_pssm p.1 -query_loc 1-9"),
            ("cannot be used together", "-in_msa msa.fa -msa_master_idx 2 -ignore_msa_master"),
            ("needs -in_msa", "-query q.fa -ignore_msa_master"),
            ("not supported", "-query q.fa -phi_pattern x"),
            ("is an input", "-in_pssm p.1 -out_pssm p.1"),
            ("is an input", "-in_pssm p.1 -out_pssm p -save_each_pssm"),
            ("is an input", "-query q.fa -out_ascii_pssm d.psq"),
            ("cannot both go to", "-query q.fa -out_pssm x -out_ascii_pssm ./x"),
            ("cannot both go to", "-query q.fa -out_pssm x -out x"),
            ("absent/x", "-query q.fa -out hits -out_pssm absent/x"),
            ("truncated", "-in_pssm cut -out_pssm x"),
        ]:
            with self.subTest(flags):
                self.assert_fails(1, message, *SEARCH.split(), *flags.split())

    @unittest.skipUnless(HAS_NCBI, "BLAST+ is not installed")
    def test_each_reads_the_others_checkpoint(self):
        self.write_genes()
        for write, read in [(self.blast, self.ncbi), (self.ncbi, self.blast)]:
            write(f"{SEARCH} -query q.fa -num_iterations 2 -out_pssm p")
            for mode in (0, 1):
                for line in (SEARCH, "tblastn -db genes -evalue 1e-5"):
                    found = self.subjects(f"{line} -in_pssm p -comp_based_stats {mode}", read)
                    self.assertEqual(found, NEAR | FAR, line)
