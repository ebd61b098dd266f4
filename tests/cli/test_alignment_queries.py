"""Alignments and profiles as queries: which files count as such, and where."""

import gzip

from cli_case import RESIDUES, CliCase, rows_of


class AlignmentQueries(CliCase):
    def setUp(self):
        super().setUp()
        self.query = self.letters(RESIDUES, 80)
        self.other = "--" + self.mutated(self.query, RESIDUES, 4)[2:]
        self.fasta("d.fa", subject=self.mutated(self.query, RESIDUES, 5))
        self.padded = {
            "first": self.query[:40] + "--" + self.query[40:],
            "second": self.other[:40] + "KK" + self.other[40:],
        }
        rows = "".join(f"{name} {row}\n" for name, row in self.padded.items())
        self.stockholm = f"# STOCKHOLM 1.0\n{rows}//\n"
        self.a3m = f">first\n{self.query}\n>second\n{self.other[:40]}kk{self.other[40:]}\n"

    def find_in(self, data, *options, name="q", columns="qseqid qlen"):
        (self.folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
        return self.find(columns, *options, query=name)

    def test_every_form_gives_the_same_search(self):
        columns = "qseqid qlen score evalue qseq"
        expected = self.find_in(self.stockholm, columns=columns)
        self.assertEqual(len(expected), 1)
        windows = self.stockholm.replace("\n", "\r\n").encode("utf-16")
        for data in (self.a3m, windows, gzip.compress(self.a3m.encode())):
            self.assertEqual(self.find_in(data, columns=columns), expected)
        self.fasta("q.fa", **self.padded)
        self.assertEqual(self.find(columns, "--query-type", "msa"), expected)
        words = ["search", "-q", "-", "-d", "d.fa", "--device", "cpu", "--outfmt", f"6 {columns}"]
        piped = self.strandline(*words, stdin=self.a3m).stdout
        self.assertEqual([" ".join(row) for row in rows_of(piped)], expected)

    def test_each_alignment_is_a_query(self):
        named = self.stockholm.replace("first", "#=GF ID family\nfirst")
        self.assertEqual(self.find_in(self.stockholm + named), ["first 80", "family 80"])

    def test_fasta_is_sequences_unless_something_says_otherwise(self):
        level = f">first\n{self.query}\n>second\n{self.other}\n"
        self.assertEqual(self.find_in(level), ["first 80", "second 78"])
        self.assertEqual(self.find_in(level, name="q.a3m"), ["first 80"])
        self.assertEqual(self.find_in(self.a3m, "--query-type", "protein"), ["first 80", "second 80"])

    def test_align_takes_an_alignment(self):
        (self.folder / "q").write_text(self.stockholm)
        done = self.strandline("align", "q", "d.fa", "--outfmt", "6 qseqid sseqid")
        self.assertEqual(rows_of(done.stdout)[0], ["first", "subject"])

    def test_subjects_are_never_alignments(self):
        (self.folder / "d.a3m").write_text(self.a3m)
        self.assertEqual(sorted(self.find("sseqid", query="d.fa", db="d.a3m")), ["first", "second"])
        (self.folder / "d.sto").write_text(self.stockholm)
        self.assert_fails(2, "this is a Stockholm alignment", "makedb", "d.sto", "-o", "db")

    def test_a_ragged_alignment_is_refused(self):
        self.fasta("q.fa", first=self.query, second=self.other[:-1])
        message = "q.fa:3: row 'second': it has 79 columns, but the first row has 80"
        self.assert_fails(2, message, "search", "-q", "q.fa", "-d", "d.fa", "--query-type", "msa", "--quiet")
