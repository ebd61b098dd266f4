"""Taxa in makedb, search and classify, as a user meets them."""

import gzip
import json
import os
import shutil
from collections import defaultdict

from cli_case import BASES, RESIDUES, CliCase, gene_of, rows_of
from example_case import ROOT

DUMP = ROOT / "tests" / "databases" / "taxonomy"
TAXA = {"coli": 562, "fergusonii": 564, "enterica": 28901, "aureus": 1280, "human": 9606, "mouse": 10090}
COLI = (
    "cellular organisms;Bacteria;Proteobacteria;Gammaproteobacteria;Enterobacteriales;Enterobacteriaceae;"
    "Escherichia;Escherichia coli"
)


class TaxaCase(CliCase):
    def write(self, name, text):
        (self.folder / name).write_text(text)

    def classify(self, *options, db="d.db"):
        return rows_of(
            self.strandline("classify", "-q", "q.fa", "-d", db, "--device", "cpu", *options).stdout
        )


class NcbiTaxaTest(TaxaCase):
    def setUp(self):
        super().setUp()
        protein = self.letters(RESIDUES, 120)
        names = [*TAXA, "unknown"]
        self.subjects = {name: self.mutated(protein, RESIDUES, 60 // (i + 1)) for i, name in enumerate(names)}
        self.fasta("q.fa", query=protein)
        self.fasta("d.fa", **self.subjects)
        self.write("map", "".join(f"{name} {taxon}\n" for name, taxon in TAXA.items()))
        self.made = self.strandline("makedb", "d.fa", "--taxonomy", DUMP, "--taxon-map", "map", "-o", "d.db")

    def chosen(self, *options, db="d.db"):
        return set(self.find("sseqid", *options, db=db))

    def test_columns(self):
        self.assertIn("1 of 7 sequences has no taxon (the first is 'unknown')", self.made.stderr)
        columns = "sseqid staxid staxids sscinames scomnames sblastnames sskingdoms"
        rows = self.find(columns, db="d.db")
        self.assertIn("human 9606 9606 Homo sapiens human primates Eukaryota", rows)
        self.assertIn("unknown N/A 0 N/A N/A N/A N/A", rows)
        self.assertEqual(self.find("slineage", "--top", 1, db="d.db"), [COLI])

    def test_organisms_in_the_table_and_in_json(self):
        search = ["-q", "q.fa", "-d", "d.db", "--outfmt"]
        self.assertRegex(self.search(*search, "table"), r"Subject +Organism.*\n +1 +coli +Escherichia coli ")
        self.assertNotIn("Organism", self.search("-q", "q.fa", "-d", "d.fa", "--outfmt", "table"))
        hits = json.loads(self.search(*search, 15))["BlastOutput2"][0]["report"]["results"]["search"]["hits"]
        described = {hit["description"][0]["title"]: hit["description"][0] for hit in hits}
        self.assertEqual(
            (described["mouse"]["taxid"], described["mouse"]["sciname"]), (10090, "Mus musculus")
        )
        self.assertNotIn("taxid", described["unknown"])

    def test_filters_take_descendants(self):
        for options, expected in [
            (["--taxa", "Escherichia"], "coli fergusonii"),
            (["--taxa", "662101, house mouse", "--taxa", "firmicutes"], "coli mouse aureus"),
            (["--taxa", "2", "--exclude-taxa", "561"], "enterica aureus"),
            (["--exclude-taxa", "Bacteria"], "human mouse unknown"),
            (["--exclude-taxa", "2,0"], "human mouse"),
        ]:
            self.assertEqual(self.chosen(*options), set(expected.split()), options)

    def test_a_filter_gives_the_search_of_its_subjects_alone(self):
        self.fasta("mammals.fa", human=self.subjects["human"], mouse=self.subjects["mouse"])
        self.assertEqual(
            self.find("std", "--top", 1, "--taxa", "Mammalia", db="d.db"),
            self.find("std", "--top", 1, db="mammals.fa"),
        )

    def test_a_filter_chooses_among_the_headers(self):
        letters = self.subjects["coli"]
        self.write("nr.fa", f">a OX=562\x01b OX=9606\x01c OX=10090\n{letters}\n>d OX=562\x01e\n{letters}\n")
        self.strandline("makedb", "nr.fa", "--taxonomy", DUMP, "-o", "nr.db")
        columns = "sseqid staxids sskingdoms"
        self.assertEqual(
            self.find(columns, db="nr.db"), ["d 0;562 Bacteria", "a 562;9606;10090 Bacteria;Eukaryota"]
        )
        self.assertEqual(
            self.find(columns, "--exclude-taxa", 2, db="nr.db"), ["e 0 N/A", "b 9606;10090 Eukaryota"]
        )
        self.assertEqual(self.classify(db="nr.db")[0][3], "cellular organisms")
        self.assertEqual(self.classify("--taxa", "Eukaryota", db="nr.db")[0][3], "Euarchontoglires")

    def test_a_filter_chooses_among_the_taxa_of_one_header(self):
        self.write("both", "coli 562\ncoli 1280\n")
        self.strandline("makedb", "d.fa", "--taxonomy", DUMP, "--taxon-map", "both", "-o", "d.db")
        self.assertEqual(self.classify()[0][3], "Bacteria")
        self.assertEqual(self.classify("--exclude-taxa", "Escherichia")[0][1], "1280")
        self.assertEqual(self.find("sseqid staxid staxids", "--taxa", 1239, db="d.db"), ["coli 1280 1280"])

    def test_a_filter_knows_the_merged_numbers_of_another_database(self):
        self.fasta("old.fa", old=self.subjects["coli"])
        self.write("old", "old 662101\n")
        self.strandline("makedb", "old.fa", "--taxon-map", "old", "-o", "old.db")
        self.assertEqual(self.chosen("-d", "old.db", "--taxa", 562), {"coli", "old"})

    def test_names_are_refused_with_the_near_ones(self):
        search = ["search", "-q", "q.fa", "-d", "d.db"]
        self.assert_fails(1, "did you mean 'Escherichia coli'?", *search, "--taxa", "Eschericia coli")
        self.assert_fails(
            1, "1386 (genus Bacillus, in Bacillaceae), 55087 (", *search, "--exclude-taxa", "Bacillus"
        )
        self.assert_fails(1, "numbers or names", *search, "--taxa", " ,")
        self.assert_fails(1, "has no names of taxa", "search", "-q", "q.fa", "-d", "d.fa", "--taxa", "human")

    def test_what_the_database_lacks_is_told(self):
        def warnings(db, *options):
            return self.strandline("search", "-q", "q.fa", "-d", db, "--quiet", *options).stderr

        self.assertEqual(warnings("d.db", "--taxa", "9606", "--outfmt", "6 staxids slineage sscinames"), "")
        self.assertIn("has no sequence of 'Archaea'", warnings("d.db", "--taxa", "9606,Archaea"))
        self.assertIn("its tree has no such taxon", warnings("d.db", "--exclude-taxa", "9660"))
        self.write("flat", "coli\ta protein\n")
        done = self.strandline("makedb", "d.fa", "--lineages", "flat", "-o", "flat.db")
        self.assertIn("are these lineages?", done.stderr)
        self.assertIn("leaves no sequence to search", warnings("d.fa", "--taxa", "9606"))
        self.assertIn("has no taxa, so it cannot fill staxids", warnings("d.fa", "--outfmt", "6 std staxids"))
        self.strandline("makedb", "d.fa", "--taxon-map", "map", "-o", "bare.db")
        self.assertIn("cannot fill sscinames\n", warnings("bare.db", "--outfmt", "6 staxids sscinames"))
        self.assertIn("descendants are not included", warnings("bare.db", "--taxa", "562"))
        self.assert_fails(3, "has no taxa", "classify", "-q", "q.fa", "-d", "d.fa", "-o", "rows")
        self.assert_fails(3, "not their tree", "classify", "-q", "q.fa", "-d", "bare.db")

    def test_every_way_to_give_taxa_makes_the_same_file(self):
        lines = [
            f"{name}\t{name}.1\t{662101 if taxon == 562 else taxon}\t0\n" for name, taxon in TAXA.items()
        ]
        table = "accession\taccession.version\ttaxid\tgi\n" + "".join(reversed(lines))
        (self.folder / "map.gz").write_bytes(gzip.compress(table.encode("utf-16")))
        self.strandline("makedb", "d.fa", "--taxon-map", "map", "-o", "bare.db")
        for words in [
            ["d.fa", "--taxonomy", DUMP, "--taxon-map", "map.gz", "--memory", "1M"],
            ["d.fa", "--taxonomy", DUMP, "--taxon-map", "-"],
            ["bare.db", "--taxonomy", DUMP],
            ["d.db"],
        ]:
            self.strandline("makedb", *words, "-o", "other.db", stdin=table)
            self.assertEqual(self.read("other.db"), self.read("d.db"), words)

    def test_bad_inputs_leave_nothing(self):
        make = ["makedb", "d.fa", "-o", "new.db"]
        shutil.copytree(DUMP, self.folder / "dump")
        nodes = (DUMP / "nodes.dmp").read_text()
        self.write("dump/nodes.dmp", nodes + "7777777\t|\t8888888\t|\tgenus\t|\n")
        line = nodes.count("\n") + 1
        self.assert_fails(2, f"nodes.dmp:{line}: the parent of taxon 7777777", *make, "--taxonomy", "dump")
        self.assert_fails(2, "nowhere/nodes.dmp", *make, "--taxonomy", "nowhere")
        self.assert_fails(2, "give the folder", *make, "--taxonomy", "map")
        self.write("bad", "coli 562\nhuman Homo\n")
        self.assert_fails(2, "bad:2: 'Homo' is not", *make, "--taxon-map", "bad")
        self.assert_fails(1, "cannot be used with", *make, "--taxon-map", "map", "--lineages", "bad")
        self.assert_fails(1, "is an input", "makedb", "d.fa", "--taxon-map", "map", "-o", "map")
        self.assert_fails(1, "stdin", "makedb", "-", "--taxon-map", "-", "-o", "new.db")
        classify = ["classify", "-q", "q.fa", "-d", "d.db"]
        self.assert_fails(1, "cannot both go to", *classify, "-o", "x", "--report", "x")
        self.assert_fails(1, "is an input", *classify, "--report", "q.fa")

    def test_lineages_are_not_mixed_with_ncbis_numbers(self):
        self.write("lineages", "coli\tBacteria;Proteobacteria\n")
        self.strandline("makedb", "d.fa", "--lineages", "lineages", "-o", "own.db")
        done = self.strandline("blastp", "-query", "q.fa", "-db", "own.db", "-taxids", 3)
        self.assertIn("are not NCBI's; here 3 is 'Proteobacteria'", done.stderr)
        done = self.strandline("search", "-q", "q.fa", "-d", "d.db", "-d", "own.db", "--outfmt", "6 staxids")
        self.assertIn("cannot be joined", done.stderr)
        self.assertEqual(done.stdout, "0\n" * 14)
        self.assert_fails(2, "own.db: taxa that come from lineages", "makedb", "d.db", "own.db", "-o", "x.db")
        done = self.strandline("classify", "-q", "q.fa", "-d", "own.db", "--report", "report")
        self.assertIn("must go by the names", done.stderr)
        done = self.strandline("makedb", "own.db", "--taxonomy", DUMP, "-o", "x.db")
        self.assertIn("own.db: its lineages are dropped", done.stderr)
        self.strandline(
            "makeblastdb", "-input_type", "blastdb", "-in", "own.db", "-dbtype", "prot", "-out", "x"
        )
        for db in ("x.db", "x"):
            self.assertEqual(set(self.find("staxids", db=db)), {"0"})

    def test_rows_and_report_of_classify(self):
        self.fasta(
            "q.fa", a=self.subjects["coli"], b=self.subjects["coli"], c=self.subjects["aureus"], d="W" * 50
        )
        done = self.strandline(
            "classify", "-q", "q.fa", "-d", "d.db", "--header", "--report", "report", "--stats", "stats"
        )
        rows = rows_of(done.stdout)
        self.assertEqual(rows[0], ["query", "taxid", "rank", "name", "lineage", "identity", "subjects"])
        self.assertEqual(rows[1], ["a", "562", "species", "Escherichia coli", COLI, "100.000", "1"])
        self.assertEqual(rows[4], ["d", "0", "no rank", "unclassified", "", "NA", "0"])
        self.assertIn("classified 3 queries", done.stderr)
        self.assertEqual(json.loads(self.read("stats"))["queries_classified"], 3)
        report = self.read("report").decode().splitlines()
        self.assertEqual(
            report[:5] + report[9:11],
            [
                " 25.00\t1\t1\tU\t0\tunclassified",
                " 75.00\t3\t0\tR\t1\troot",
                " 75.00\t3\t0\tR1\t131567\t  cellular organisms",
                " 75.00\t3\t0\tD\t2\t    Bacteria",
                " 50.00\t2\t0\tP\t1224\t      Proteobacteria",
                " 50.00\t2\t2\tS\t562\t                Escherichia coli",
                " 25.00\t1\t0\tP\t1239\t      Firmicutes",
            ],
        )

    def test_a_contig_goes_by_its_loci_and_not_by_its_best_gene(self):
        genes = {"human": self.letters(RESIDUES, 250)} | {
            f"g{i}": self.letters(RESIDUES, 120) for i in range(4)
        }
        taxa = [9606, 562, 562, 564, 564]
        titles = [f"{name} OX={taxon}" for name, taxon in zip(genes, taxa, strict=True)]
        self.write_fasta("genes.fa", list(zip(titles, genes.values(), strict=True)))
        self.strandline("makedb", "genes.fa", "--taxonomy", DUMP, "-o", "d.db")
        self.fasta("q.fa", contig="".join(gene_of(gene) + self.letters(BASES, 50) for gene in genes.values()))
        self.assertEqual(self.find("sseqid", "--top", 1, db="d.db"), ["human"])
        for options in ([], ["--faster"]):
            (row,) = self.classify(*options)
            self.assertEqual((row[3], row[6]), ("Escherichia", "4"))


class LineagesTest(TaxaCase):
    """A random tree of sequences, whose lineages follow their descent."""

    def evolve(self, alphabet, length, changes):
        def child(letters, count):
            places = set(self.random.sample(range(length), count))
            return "".join(self.random.choice(alphabet) if i in places else c for i, c in enumerate(letters))

        family = {"Bacteria": self.letters(alphabet, length)}
        for count in changes:
            family = {f"{line};T{count}{i}": child(s, count) for line, s in family.items() for i in range(3)}
        self.lineages = {f"s{i}": line for i, line in enumerate(family)}
        self.subjects = dict(zip(self.lineages, family.values(), strict=True))
        self.fasta("d.fa", **self.subjects)
        self.write("lineages", "".join(f"{name}\t{line}\n" for name, line in self.lineages.items()))
        self.strandline("makedb", "d.fa", "--lineages", "lineages", "-o", "d.db")
        starts = [self.random.randrange(length // 2) for _ in range(25)]
        return {
            f"q{i}": child(self.random.choice(list(family.values())), 4)[start : start + length // 2]
            for i, start in enumerate(starts)
        }

    def plain_ancestors(self, within, *options):
        """JSON, since tables round the bit scores."""
        report = self.search("-q", "q.fa", "-d", "d.db", "--top", 0, "--outfmt", 15, *options)
        rows = []
        for query in json.loads(report)["BlastOutput2"]:
            found = query["report"]["results"]["search"]
            hsps = [(hit["description"][0]["title"], hsp) for hit in found["hits"] for hsp in hit["hsps"]]
            least = max(hsp["bit_score"] for _, hsp in hsps) * (1 - within / 100)
            identities = defaultdict(list)
            for subject, hsp in hsps:
                if hsp["bit_score"] >= least:
                    identities[subject].append(100 * hsp["identity"] / hsp["align_len"])
            lineage = os.path.commonprefix([self.lineages[subject].split(";") for subject in identities])
            best = max(map(max, identities.values()))
            rows.append([found["query_title"], ";".join(lineage), f"{best:.3f}", str(len(identities))])
        return rows

    def assert_plain(self, *options):
        depths = set()
        for within in (0, 2, 15):
            rows = self.classify("--top", 1, *options, *(["--within", within] if within != 2 else []))
            self.assertEqual([[row[0], *row[4:]] for row in rows], self.plain_ancestors(within, *options))
            depths |= {row[4].count(";") for row in rows}
        self.assertGreaterEqual(len(depths), 3)

    def test_amplicons_get_the_plain_ancestor(self):
        self.fasta("q.fa", **self.evolve(BASES, 300, [20, 9, 4, 2]))
        self.assert_plain()
        self.assert_plain("--fast", "--min-identity", 95)

    def test_proteins_and_reads_get_the_plain_ancestor(self):
        peptides = self.evolve(RESIDUES, 120, [12, 6, 3, 1])
        self.fasta("q.fa", **peptides)
        self.assert_plain()
        self.assert_plain("--iterations", 5, "--exclude-taxa", "T120")
        self.fasta("q.fa", **{name: gene_of(peptide) for name, peptide in peptides.items()})
        self.assert_plain("--faster")

    def test_several_databases_have_one_tree(self):
        self.fasta("q.fa", **self.evolve(BASES, 200, [12, 5, 2]))
        names = list(self.subjects)
        for part, some in (("a", names[::2]), ("b", names[-2::-2])):
            self.write_fasta(
                f"{part}.fa", [(f"{name} {self.lineages[name]}", self.subjects[name]) for name in some]
            )
            self.strandline("makedb", f"{part}.fa", "--lineages", f"{part}.fa", "-o", f"{part}.db")
        self.strandline("makedb", "a.db", "b.db", "-o", "both.db")
        for options in ([], ["--exclude-taxa", "T121"]):
            joined = self.classify("-d", "b.db", *options, db="a.db")
            self.assertEqual(joined, self.classify(*options, db="both.db"))
            self.assertEqual([row[2:] for row in joined], [row[2:] for row in self.classify(*options)])
