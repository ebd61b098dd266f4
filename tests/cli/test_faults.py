"""Whatever goes wrong, a run ends in the right result or a clear error, and older files stay whole."""

import os
import resource
import shutil
import signal
import subprocess
import time

from cli_case import RESIDUES, CliCase
from example_case import ROOT, STRANDLINE

SEARCH = ["search", "-q", "q.fa", "-d", "d.sdb", "--device", "cpu", "--quiet"]


class FaultTest(CliCase):
    def setUp(self):
        super().setUp()
        proteins = {f"p{i}": self.letters(RESIDUES, 60 + i) for i in range(40)}
        self.fasta("d.fa", **proteins)
        self.fasta("q.fa", a=proteins["p3"], b=proteins["p30"])
        self.strandline("makedb", "d.fa", "-o", "d.sdb")
        self.database = self.read("d.sdb")
        self.hits = self.strandline(*SEARCH).stdout
        self.assertTrue(self.hits)

    def test_a_killed_makedb_leaves_the_old_database_or_the_new(self):
        protein = self.letters(RESIDUES, 400)
        self.write_fasta("big.fa", [(f"b{i}", protein[i % 100 :]) for i in range(20_000)])
        started = time.monotonic()
        self.strandline("makedb", "big.fa", "-o", "new.sdb")
        duration, new = time.monotonic() - started, self.read("new.sdb")
        killed = 0
        for step in range(12):
            (self.folder / "d.sdb").write_bytes(self.database)
            process = self.start("makedb", "big.fa", "-o", "d.sdb", "--quiet")
            time.sleep(duration * (step + self.random.random()) / 12)
            process.kill()
            killed += process.wait() == -signal.SIGKILL
            self.assertTrue(self.read("d.sdb") in (self.database, new))
        self.assertGreater(killed, 0)

    def test_a_failed_run_keeps_the_older_file(self):
        (self.folder / "bad.fq").write_text("@a\nMKVLW\n+\nIIIII\n@b\nMKVLW\n+\nII")
        (self.folder / "hits").write_text("older")
        self.assert_fails(2, "bad.fq:", "makedb", "d.fa", "bad.fq", "-o", "d.sdb")
        self.assert_fails(2, "bad.fq:", "search", "-q", "bad.fq", "-d", "d.sdb", "-o", "hits", "--stats", "s")
        self.assertEqual((self.read("d.sdb"), self.read("hits")), (self.database, b"older"))

    def test_an_output_is_never_an_input(self):
        os.link(self.folder / "q.fa", self.folder / "same.fa")
        for words in [
            [*SEARCH, "-o", "same.fa"],
            [*SEARCH, "-o", "./d.sdb"],
            [*SEARCH, "--stats", "q.fa"],
            ["makedb", "q.fa", "d.fa", "-o", "d.fa"],
            ["get", "d.sdb", "p1", "-o", "d.sdb"],
            ["align", "q.fa", "d.fa", "-o", "d.fa"],
            ["blastp", "-query", "q.fa", "-subject", "d.fa", "-out", "d.fa"],
        ]:
            self.assert_fails(1, "is an input", *words)

    def test_an_output_never_replaces_another(self):
        self.assert_fails(1, "cannot both go to", *SEARCH, "-o", "hits", "--stats", "./hits")
        self.assert_fails(1, "cannot both go to", *SEARCH, "--stats", "-")
        psiblast = ["psiblast", "-query", "q.fa", "-db", "d.sdb"]
        for words in [
            [*SEARCH, "--stats", "hits"],
            [*SEARCH, "-o", "hits", "--stats", "/dev/stdout"],
            ["classify", "-q", "q.fa", "-d", "d.sdb", "--report", "hits"],
            [*psiblast, "-out_pssm", "hits"],
            ["jackhmmer", "--tblout", "hits", "q.fa", "d.fa"],
        ]:
            with self.subTest(words), open(self.folder / "hits", "w") as hits:
                process = self.start(*words, stdout=hits, stderr=subprocess.PIPE, text=True)
                self.assertRegex(process.communicate()[1], "error: .* go to hits")
                self.assertEqual(process.returncode, 1)

    def test_outputs_may_share_a_stream(self):
        with open(self.folder / "both", "w") as both:
            self.assertEqual(self.start(*SEARCH, "--stats", "/dev/stdout", stdout=both).wait(), 0)
        self.assertRegex(self.read("both").decode().removeprefix(self.hits), r"\A\{")
        self.assertIn(self.hits, self.read("both").decode())

    def test_the_volumes_behind_an_alias_are_inputs_too(self):
        for path in (ROOT / "tests/databases/blast").glob("volumes.*"):
            shutil.copy(path, self.folder)
        self.assert_fails(1, "is an input", "search", "-q", "q.fa", "-d", "volumes", "-o", "volumes.01.psq")
        make = ["makeblastdb", "-dbtype", "prot", "-out", "volumes"]
        self.assert_fails(1, "is an input", *make, "-in", "volumes.00", "-input_type", "blastdb")
        self.assert_fails(1, "cannot be the log", *make, "-in", "d.fa", "-logfile", "volumes.psq")
        self.assert_fails(1, "is the journal", *SEARCH, "-o", "hits", "--resume", "--stats", "hits.resume")

    def test_cut_databases_are_refused(self):
        for size in [20, *range(100, len(self.database), len(self.database) // 12), len(self.database) - 1]:
            (self.folder / "d.sdb").write_bytes(self.database[:size])
            self.assert_fails(3, "d.sdb", *SEARCH)

    def test_damage_never_gives_wrong_hits(self):
        for position in range(0, len(self.database), len(self.database) // 24):
            damaged = bytearray(self.database)
            damaged[position] ^= 1 << self.random.randrange(8)
            (self.folder / "d.sdb").write_bytes(damaged)
            self.assert_fails(3, "d.sdb", "info", "d.sdb", "--verify")
            process = self.start(*SEARCH, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
            hits = process.communicate()[0].decode()
            self.assertIn((process.returncode, hits), [(0, self.hits), (2, ""), (3, "")], position)

    def test_outputs_that_cannot_be_written(self):
        for words in [[*SEARCH, "-o"], ["makedb", "d.fa", "-o"], ["get", "d.sdb", "p1", "-o"]]:
            self.assert_fails(4, "/dev/full", *words, "/dev/full")
            self.assert_fails(4, "absent/out", *words, "absent/out")
        self.assert_fails(4, "/dev/full", *SEARCH, "-o", "hits", "--stats", "/dev/full")
        with open("/dev/full", "w") as full:
            self.assertEqual(self.start("--help", stdout=full, stderr=subprocess.DEVNULL).wait(), 4)

    def test_a_limit_on_file_size_is_a_failed_write(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        process = self.start("makedb", "d.fa", "-o", "d.sdb", preexec_fn=limit, stderr=subprocess.DEVNULL)
        self.assertEqual(process.wait(), 4)
        self.assertEqual(self.read("d.sdb"), self.database)

    def test_a_closed_pipe(self):
        # Python ignores SIGPIPE, and its children inherit that unless it is restored.
        for restore, status, lines in [(True, -signal.SIGPIPE, 0), (False, 4, 1)]:
            reading, writing = os.pipe()
            os.close(reading)
            process = self.start(*SEARCH, stdout=writing, stderr=subprocess.PIPE, restore_signals=restore)
            os.close(writing)
            self.assertEqual((len(process.stderr.readlines()), process.wait()), (lines, status))

    def test_closed_streams_are_not_mistaken_for_files(self):
        (self.folder / "q.fa").write_text("a remark, which earns a warning\n" + self.read("q.fa").decode())
        search = '"$0" search -q q.fa -d d.fa --gpus 99'
        self.run_command("bash", "-c", f"{search} -o hits <&- >&- 2>&-", STRANDLINE)
        self.assertEqual(self.read("hits").decode(), self.hits)
        self.run_command("bash", "-c", f"{search} --stats stats >&-", STRANDLINE, status=4)

    def test_pipes_with_names(self):
        self.assertEqual(self.strandline(*SEARCH, "-o", "/dev/stdout").stdout, self.hits)
        script = (
            'mkfifo out; "$0" search -q <(cat q.fa) -d <(cat d.fa) --device cpu -o out & cat out; wait $!'
        )
        self.assertEqual(self.run_command("bash", "-c", script, STRANDLINE).stdout, self.hits)

    def test_signals_end_a_run_at_once_and_leave_nothing(self):
        # More than a search reads ahead, so that it has opened its outputs when the write returns.
        queries = "".join(f">s{i} {'x' * 10_000}\n{RESIDUES}\n" for i in range(1500)).encode()
        before = self.files()
        for number in [signal.SIGINT, signal.SIGTERM]:
            for words in [["makedb", "-", "-o", "d.sdb"], ["search", "-q", "-", "-d", "d.sdb", "-o", "hits"]]:
                process = self.start(
                    *words,
                    "--quiet",
                    stdin=subprocess.PIPE,
                    bufsize=0,
                    preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
                )
                process.stdin.write(queries)
                process.send_signal(number)
                self.assertEqual(process.wait(timeout=5), -number)
        self.assertEqual((self.files(), self.read("d.sdb")), (before, self.database))

    def test_a_message_stays_one_line(self):
        self.assert_fails(2, "a?b?[2J", "makedb", "a\nb\x1b[2J", "-o", "x")
