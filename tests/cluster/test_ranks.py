"""strandline-mpi gives strandline's bytes, however the work is divided."""

import json
import os
import signal

from example_case import GENES, GENOME, PROTEINS, QUERIES, STRANDLINE, ExampleCase, read_fasta
from launch import PROGRAM, mpi_search, needs_mpi
from long_search import LongSearchCase


@needs_mpi
class SameBytes(ExampleCase):
    def assert_same_on(self, rank_counts, *options):
        options = (*options, "--outfmt", "0")  # It shows nearly all that a result holds.
        expected = self.search(*options)
        self.assertIn("Score =", expected)
        for ranks in rank_counts:
            for division in ("database", "queries"):
                with self.subTest(ranks=ranks, division=division):
                    done = self.run_command(*mpi_search(ranks, *options, "--divide", division))
                    self.assert_same_text(done.stdout, expected)
                    self.assertIn(f"divided the {division} among {ranks} rank", done.stderr)

    def contigs(self):
        """The genome in pieces of unequal lengths, with its two 16S genes in different ones."""
        genome = read_fasta(GENOME)[0][1]
        cuts = [0, 9000, 24000, 26000, 47000, 53000, 71000, 73000, 100000]
        return self.write_fasta(
            "contigs.fa", [(f"at{a}", genome[a:b]) for a, b in zip(cuts, cuts[1:], strict=False)]
        )

    def test_protein(self):
        self.assert_same_on((1, 2, 3), "-q", QUERIES, "-d", PROTEINS, "--top", "7")

    def test_classify(self):
        self.run_command(STRANDLINE, "makedb", GENES, "--lineages", GENES, "-o", "genes.db")
        reads = [(f"read{i}", letters[700:900]) for i, (_, letters) in enumerate(read_fasta(GENES))]
        queries = self.write_fasta("q.fa", [*reads, ("contig", read_fasta(GENOME)[0][1][:12000])])
        options = ["-q", queries, "-d", "genes.db", "--within", 45]
        expected = self.run_command(STRANDLINE, "classify", *options, "--report", "one").stdout
        self.assertIn("\tBacillales\t", expected)
        for division in ("database", "queries"):
            command = mpi_search(2, *options, "--divide", division, "--report", "two", command="classify")
            self.assertEqual(self.run_command(*command).stdout, expected)
            self.assertEqual((self.folder / "two").read_text(), (self.folder / "one").read_text())

    def test_dna(self):
        self.assert_same_on((1, 2, 3), "-q", GENES, "-d", self.contigs())

    def test_translated(self):
        self.assert_same_on((1, 2, 3), "-q", QUERIES, "-d", self.contigs())

    def test_realigned_under_adjusted_matrices(self):
        self.assert_same_on((2,), "-q", QUERIES, "-d", PROTEINS, "--top", "3", "--comp-stats", "2")

    def test_rounds_divide_the_queries(self):
        options = ("-q", QUERIES, "-d", PROTEINS, "--iterations", "3", "--outfmt", "a3m")
        done = self.run_command(*mpi_search(2, *options))
        self.assert_same_text(done.stdout, self.search(*options))
        self.assertIn("divided the queries", done.stderr)
        refused = self.run_command(*mpi_search(2, *options, "--divide", "database"), status=1)
        self.assertIn("needs the whole database", refused.stderr)

    def test_profiles(self):
        (self.folder / "all.sto").write_text(self.search("-q", QUERIES, "-d", PROTEINS, "--outfmt", "sto"))
        self.assert_same_on((2,), "-q", "all.sto", "-d", PROTEINS, "--top", "30", "--evalue", "5")

    def test_chosen_subjects_of_several_databases(self):
        records = read_fasta(PROTEINS)
        first, second = self.write_fasta("a.fa", records[:200]), self.write_fasta("b.fa", records[200:])
        (self.folder / "ids").write_text("".join(title + "\n" for title, _ in records[::2]))
        self.assert_same_on((3,), "-q", QUERIES, "-d", first, "-d", second, "--ids", "ids", "--top", "4")

    def test_ties_across_parts(self):
        title, letters = read_fasta(QUERIES)[0]
        copies = self.write_fasta("copies.fa", [(f"copy{number}", letters) for number in range(9)])
        self.assert_same_on(
            (3,), "-q", self.write_fasta("one.fa", [(title, letters)]), "-d", copies, "--top", "4"
        )

    def test_more_ranks_than_subjects(self):
        self.assert_same_on((3,), "-q", GENES, "-d", GENOME, "--fast")

    def test_seeds(self):
        self.assert_same_on((3,), "-q", QUERIES, "-d", PROTEINS, "--fastest", "--top", "20")
        self.assert_same_on((2,), "-q", QUERIES, "-d", self.contigs(), "--fast")

    def test_recall(self):
        options = ("-q", QUERIES, "-d", PROTEINS, "--evalue", "10", "--fastest", "--check-recall", "3")
        recall = self.run_command(STRANDLINE, "search", *options).stderr.partition("; recall ")[2]
        self.assertRegex(recall, r"^\d\d\.\d%")
        for division in ("database", "queries"):
            self.assertIn(recall, self.run_command(*mpi_search(2, *options, "--divide", division)).stderr)

    def test_queries_from_stdin(self):
        done = self.run_command(*mpi_search(2, "-q", "-", "-d", PROTEINS), stdin=QUERIES.read_text())
        self.assert_same_text(done.stdout, self.search("-q", QUERIES, "-d", PROTEINS))

    def test_the_division_follows_the_job(self):
        one = self.write_fasta("one.fa", read_fasta(QUERIES)[:1])
        self.assertIn(
            "divided the database", self.run_command(*mpi_search(2, "-q", one, "-d", PROTEINS)).stderr
        )
        self.assertIn(
            "divided the queries", self.run_command(*mpi_search(2, "-q", GENES, "-d", GENOME)).stderr
        )


@needs_mpi
class SeveralBatches(LongSearchCase):
    def test_killed_and_resumed_on_other_ranks(self):
        expected = self.search(*self.options, "--stats", "one.json")
        options = [*self.options, "-o", self.output, "--resume"]
        self.kill_after_a_batch(STRANDLINE, "search", *options)
        journal = self.journal.read_bytes()
        for division in ("database", "queries"):
            with self.subTest(division):
                self.journal.write_bytes(journal)
                done = self.run_command(*mpi_search(3, *options, "--divide", division, "--stats", "mpi.json"))
                self.assertIn("resuming after", done.stderr)
                self.assert_same_text(self.output.read_text(), expected)
                one, mpi = (json.loads((self.folder / name).read_text()) for name in ("one.json", "mpi.json"))
                for key in ("queries", "query_letters", "hits"):
                    self.assertEqual(mpi[key], one[key], key)

    def test_a_job_that_is_ended_resumes(self):
        command = mpi_search(2, *self.options, "-o", self.output, "--resume", "--divide", "database")
        self.kill_after_a_batch(*command, signal_number=signal.SIGTERM)
        self.assertIn("resuming after", self.run_command(*command).stderr)
        self.assert_same_text(self.output.read_text(), self.search(*self.options))


@needs_mpi
class Failures(ExampleCase):
    def assert_job_fails(self, command, status, message):
        (self.folder / "hits").write_text("older")
        before = set(self.folder.iterdir())
        errors = self.run_command(*command, status=status).stderr
        self.assertRegex(errors, message)
        self.assertEqual(errors.count("strandline: error"), 1, errors)
        self.assertEqual((self.folder / "hits").read_text(), "older")
        self.assertEqual(set(self.folder.iterdir()), before)

    def with_second_rank_on(self, database):
        common = ["-q", QUERIES, "-o", "hits", "--divide", "database", "-d"]
        return [*mpi_search(1, *common, PROTEINS), ":", "-n", 1, PROGRAM, "search", *common, database]

    def test_a_rank_lacks_the_database(self):
        self.assert_job_fails(
            self.with_second_rank_on("absent.db"), 3, r"rank 1 on \S+: absent.db: no such file"
        )

    def test_a_rank_has_another_database(self):
        self.assert_job_fails(self.with_second_rank_on(QUERIES), 1, r"rank 1 on \S+: has another database")

    def test_a_rank_meets_damage_while_it_searches(self):
        copies = [
            (f"{title}_{copy}", letters) for copy in range(8) for title, letters in read_fasta(PROTEINS)
        ]
        self.run_command(STRANDLINE, "makedb", self.write_fasta("copies.fa", copies), "-o", "good.db")
        data = bytearray((self.folder / "good.db").read_bytes())
        data[700_000] ^= 1  # Among the letters of the second half.
        (self.folder / "bad.db").write_bytes(data)
        common = ["-q", QUERIES, "-o", "hits", "--divide", "database", "-d"]
        command = [*mpi_search(1, *common, "good.db"), ":", "-n", 1, PROGRAM, "search", *common, "bad.db"]
        self.assert_job_fails(command, 3, r"rank 1 on \S+: bad.db: .*checksum")

    def test_a_wrong_option_is_reported_once(self):
        self.assert_job_fails(mpi_search(3, "--tpo", "3", "-o", "hits"), 1, "--tpo")

    def test_a_named_pipe_is_refused(self):
        os.mkfifo(self.folder / "pipe")
        self.assert_job_fails(mpi_search(2, "-q", "pipe", "-d", PROTEINS, "-o", "hits"), 1, "cannot share")
