"""A search of several batches that is over in about a second, and a way to interrupt it."""

import os
import signal
import struct
import subprocess
import time

from example_case import PROTEINS, ExampleCase, read_fasta


def record_ends(journal):
    """The offsets at which a journal's whole records end. The first record is the fingerprint."""
    data = journal.read_bytes() if journal.exists() else b""
    ends, offset = [], data.find(b"\n") + 1
    while offset + 16 <= len(data):
        offset += 16 + struct.unpack_from("=Q", data, offset)[0]
        if offset <= len(data):
            ends.append(offset)
    return ends


class LongSearchCase(ExampleCase):
    def setUp(self):
        super().setUp()
        proteins = read_fasta(PROTEINS)
        self.records = [(f"{title}_{copy}", letters) for copy in range(20) for title, letters in proteins]
        self.queries = self.write_fasta("queries.fa", self.records)
        self.subjects = self.write_fasta("subjects.fa", [(title, text[:250]) for title, text in proteins[:6]])
        self.options = ["-q", self.queries, "-d", self.subjects, "--device", "cpu", "--threads", "1"]
        self.output = self.folder / "hits"
        self.journal = self.folder / "hits.resume"

    def kill_after_a_batch(self, *words, signal_number=signal.SIGKILL):
        """Tries again if the search ends before the signal arrives."""
        for _ in range(5):
            self.output.unlink(missing_ok=True)
            with subprocess.Popen(
                list(map(str, words)), stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
            ) as run:
                while run.poll() is None and len(record_ends(self.journal)) < 2:
                    time.sleep(0.002)
                if run.poll() is None:
                    os.kill(run.pid, signal_number)
            if not self.output.exists() and len(record_ends(self.journal)) >= 2:
                return
        self.fail("the search could not be interrupted after a batch")
