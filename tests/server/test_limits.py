"""The limits, cancelling, fairness and the way out."""

import gzip
import json
import lzma
import random
import socket
import time
from concurrent.futures import ThreadPoolExecutor

from example_case import PROTEINS, read_fasta
from server_case import ServerCase

SMALL = read_fasta(PROTEINS)[0][1][:60]
FAMILY = read_fasta(PROTEINS)[0][1]


def protein(length):
    return "".join(random.Random(length).choices("ACDEFGHIKLMNPQRSTVWY", k=length))


class LimitCase(ServerCase):
    def wait_until(self, holds):
        deadline = time.monotonic() + 100
        while not holds():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def submit(self, server, queries, **options):
        answer = server.ask("POST", "/api/jobs", queries, **options)
        self.assertEqual(answer.status, 202, answer.body)
        return "/api/jobs/" + answer.json["ticket"]


class Sizes(LimitCase):
    def test_a_request(self):
        server = self.serve("--max-request", "64K", "--max-queries", 3)
        large = b">a\n" + b"MKVL" * 2_000_000
        for body in [large, iter([large[:50_000]] * 40)]:  # The second is sent in chunks.
            self.assert_refused(server.ask("POST", "/api/jobs", body), 413, "larger than the limit of 64")
        for packed in [gzip.compress(large), lzma.compress(gzip.compress(large))]:
            self.assert_refused(server.ask("POST", "/api/jobs", packed), 413, "once it is decompressed")
        self.assert_refused(server.ask("POST", "/api/jobs", gzip.compress(b">a\nMK")[:-4]), 400, "query:")
        self.assert_refused(
            server.ask("POST", "/api/jobs", SMALL, ids=gzip.compress(b"a\n" * 99_999)), 413, "ids:"
        )
        self.assert_refused(server.ask("POST", "/api/jobs", ">a\nMKVL\n" * 4), 413, "at most 3 queries")
        self.submit(server, ">a\nMKVL\n" * 3)
        with socket.create_connection(server.address, timeout=30) as client:  # It need not send the body.
            client.sendall(
                b"POST /api/jobs HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999\r\n\r\n"
            )
            self.assertIn(b" 413 ", client.recv(100))

    def test_a_result(self):
        server = self.serve("--max-result", "20K")
        job = self.submit(server, f">a\n{FAMILY}\n" * 100)
        self.assertEqual(server.ask("GET", job, wait=60).json["state"], "failed")
        self.assert_refused(server.ask("GET", job + "/result"), 413, "the hits take more than the limit")
        self.assert_refused(server.ask("POST", "/api/jobs", "LEV", max_mismatches=2), 413, "by chance alone")
        job = self.submit(server, SMALL, top=1)
        self.assertEqual(server.ask("GET", job + "/result", wait=60).status, 200)
        self.assert_refused(server.ask("GET", job + "/result", outfmt="html"), 413, "in this format")

    def test_a_full_store_drops_only_what_has_been_fetched(self):
        server = self.serve("--max-stored", "100K")
        jobs = []
        while (answer := server.ask("POST", "/api/jobs", SMALL, top=1)).status == 202:
            jobs.append("/api/jobs/" + answer.json["ticket"])
            self.assertEqual(server.ask("GET", jobs[-1], wait=60).json["state"], "done")
            self.assertLess(len(jobs), 20)
        self.assert_refused(answer, 503, "for queries and results are full")
        self.assertIn("Retry-After", answer.headers)
        self.assertEqual(server.ask("GET", jobs[1] + "/result").status, 200)
        jobs.append(self.submit(server, SMALL, top=1))
        statuses = [server.ask("GET", job, wait=60).status for job in jobs]
        self.assertEqual(statuses, [200, 404] + [200] * (len(jobs) - 2))
        for job in jobs:
            server.ask("DELETE", job)
        self.wait_until(lambda: server.ask("GET", "/health").json["stored_bytes"] == 0)
        self.assert_refused(server.ask("POST", "/api/jobs", "MKVL" * 25_000), 413, "the job needs more than")

    def test_results_age(self):
        server = self.serve("--keep", 1)
        job = self.submit(server, SMALL)
        self.assertEqual(server.ask("GET", job, wait=60).json["state"], "done")
        self.wait_until(lambda: server.ask("GET", job).status == 404)
        self.assert_refused(server.ask("GET", job + "/result"), 404, "results are kept for 1")

    def test_a_client_that_drips_is_cut_off(self):
        server = self.serve("--timeout", 1)
        head = b"POST /api/jobs HTTP/1.1\r\nHost: localhost\r\n"
        for start in [head + b"X: ", head + b"Content-Length: 9999\r\n\r\n"]:
            with socket.create_connection(server.address) as client, self.assertRaises(ConnectionError):
                client.sendall(start)
                for _ in range(600):
                    client.sendall(b"A")
                    time.sleep(0.1)

    def test_idle_connections_make_way(self):
        server = self.serve()
        for _ in range(520):
            client = socket.create_connection(server.address)
            self.addCleanup(client.close)
        self.assertEqual(server.ask("POST", "/api/search", SMALL).status, 200)


class LargeJobs(LimitCase):
    LARGE = f">a\n{protein(400)}\n" * 20_000  # Minutes on one core.

    def serve(self, *words):
        self.write_fasta("d.fa", [("small", SMALL)] + [(f"s{i}", protein(400 + i)) for i in range(2000)])
        return super().serve("-d", "d.fa", "--device", "cpu", "--threads", 2, *words)

    def start_large(self, server):
        job = self.submit(server, self.LARGE, min_score=10_000)
        self.wait_until(lambda: server.ask("GET", job).json["state"] == "running")
        return job

    def test_a_small_job_passes_and_cancelling_frees_the_queue(self):
        server = self.serve("--max-jobs", 2)
        first = self.start_large(server)
        self.wait_until(lambda: 0 < server.ask("GET", first).json["progress"] < 1)
        self.assertIn("\tsmall\t", server.ask("POST", "/api/search", SMALL).text)
        self.assert_refused(server.ask("GET", first + "/result"), 409, "has not ended")
        second = self.submit(server, self.LARGE)
        self.assertEqual(server.ask("GET", second, wait=0.3).json["state"], "waiting")
        self.assert_refused(server.ask("POST", "/api/jobs", SMALL), 429, "the queue is full, with 2 jobs")
        self.assertEqual(server.ask("DELETE", first).json["state"], "cancelled")
        self.assert_refused(server.ask("GET", first + "/result"), 410, "cancelled")
        self.wait_until(lambda: server.ask("GET", second).json["state"] == "running")
        self.assertEqual(server.ask("POST", "/api/search", SMALL).status, 200)

    def test_clients_that_wait_leave_room_for_others(self):
        server = self.serve()
        job = self.start_large(server)
        for _ in range(450):
            poller = server.connect()
            self.addCleanup(poller.close)
            poller.request("GET", job + "?wait=60")
        self.wait_until(lambda: server.ask("GET", job, wait=0.001).status == 503)
        self.assert_refused(server.ask("POST", "/api/search", SMALL), 503, "too many clients are waiting")
        self.assertEqual(server.ask("DELETE", job).json["state"], "cancelled")

    def test_work_is_refused_or_stopped(self):
        server = self.serve("--max-work", 0.1)
        self.assert_refused(server.ask("POST", "/api/jobs", self.LARGE), 413, "the scan would take about")
        # Little to scan, and much to align.
        job = self.submit(server, protein(300), min_score=1, top=0, matrix="PAM250", gap_open=0, gap_extend=1)
        self.assert_refused(server.ask("GET", job + "/result", wait=60), 413, "ran for longer than the limit")

    def test_a_client_that_hangs_up_takes_its_job_with_it(self):
        server = self.serve()
        client = server.connect()
        client.request("POST", "/api/search", self.LARGE)
        self.wait_until(lambda: server.ask("GET", "/health").json["running"] == 1)
        client.close()
        self.wait_until(lambda: server.ask("GET", "/health").json["stored_bytes"] == 0)

    def test_sigterm_tells_those_who_wait(self):
        server = self.serve()
        job = self.start_large(server)
        with ThreadPoolExecutor() as clients, socket.create_connection(server.address):
            waiting = clients.submit(server.ask, "POST", "/api/search", self.LARGE)
            poller = server.connect()
            poller.request("GET", job + "?wait=60")
            self.wait_until(lambda: server.ask("GET", "/health").json["waiting"] == 1)
            self.assertEqual(server.stop(), 0)
            self.assert_refused(waiting.result(), 503, "the server is stopping")
            self.assertEqual(json.load(poller.getresponse())["state"], "cancelled")
            poller.close()


class SlowAlignments(LimitCase):
    """A satellite against itself is scanned at once, and then aligned for minutes."""

    def setUp(self):
        super().setUp()
        chance = random.Random(1)
        repeats = "ACGGT" * 1000
        self.satellite = "".join(
            base if chance.random() > 0.05 else chance.choice("ACGT") for base in repeats
        )
        self.gene = "".join(chance.choices("ACGT", k=200))
        self.write_fasta("d.fa", [(f"s{i}", self.satellite) for i in range(60)] + [("gene", self.gene)])
        self.server = self.serve("-d", "d.fa", "--device", "cpu", "--threads", 1)

    def test_they_leave_a_worker_for_small_jobs_and_can_be_stopped(self):
        jobs = [self.submit(self.server, self.satellite, mask="none", top=100 + i) for i in range(9)]
        self.assertIn("\tgene\t", self.server.ask("POST", "/api/search", self.gene).text)
        self.assertEqual({self.server.ask("GET", job).json["state"] for job in jobs}, {"running"})
        self.assertEqual(self.server.stop(), 0)

    def test_those_who_share_their_scan_go_on_alone(self):
        self.submit(self.server, self.satellite, mask="none", top=100)
        self.submit(self.server, self.satellite, mask="none", top=101)  # Now the next two must wait together.
        slow, small = (self.submit(self.server, one, mask="none") for one in (self.satellite, self.gene))
        self.assertIn("\tgene\t", self.server.ask("GET", small + "/result", wait=60).text)
        self.assertEqual(self.server.ask("GET", slow).json["state"], "running")
