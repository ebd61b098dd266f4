"""Ten thousand requests or more, good and bad, leave every good one answered and the memory flat."""

import collections
import contextlib
import gzip
import os
import random
import select
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from example_case import PROTEINS, read_fasta
from server_case import ServerCase

REQUESTS, REQUESTS_OF_ROUND, CLIENTS = 10_000, 1_000, 16
# Slow clients and abandoned jobs are held for 10 s, as is memory that the allocator has got back. So the
# memory must have settled after this time, and is then watched for as long again.
SECONDS_TO_SETTLE = 15
OPTIONS = [{}, {}, {}, {"top": 1}, {"outfmt": "7"}, {"faster": ""}, {"iterations": 2}]
HEAD = b"POST /api/search HTTP/1.1\r\nHost: localhost\r\n"
TOO_LARGE = b">a\n" + b"MKVL" * 50_000


class Load(ServerCase):
    def setUp(self):
        super().setUp()
        subjects = [(f"s{i}", letters[:70]) for i, (_, letters) in enumerate(read_fasta(PROTEINS)[:16])]
        self.write_fasta("d", subjects)
        self.cases = []
        for number, options in enumerate(OPTIONS * 2):
            queries = self.write_fasta("q.fa", [(f"q{number}", subjects[number][1][10:50])])
            words = [f"--{name}={value}".removesuffix("=") for name, value in options.items()]
            self.cases.append((queries.read_bytes(), options, self.search("-q", queries, "-d", "d", *words)))
        limits = ["--max-request", "100K", "--max-jobs", 200, "--keep", 10, "--timeout", 10]
        self.server = self.serve("-d", "d", "--threads", 2, *limits)
        self.slow = []

    def submit(self, queries, options):
        answer = self.server.ask("POST", "/api/jobs", queries, **options)
        self.assertEqual(answer.status, 202, answer.body)
        return "/api/jobs/" + answer.json["ticket"]

    def send(self, data):
        client = socket.create_connection(self.server.address, timeout=120)
        with contextlib.suppress(ConnectionError):  # The server may hang up on what it has seen.
            client.sendall(data)
        return client

    # Each of these returns the number of its requests.

    def good_search(self, chance):
        queries, options, expected = chance.choice(self.cases)
        self.assertEqual(self.server.ask("POST", "/api/search", queries, **options).text, expected)
        return 1

    def good_job(self, chance):
        queries, options, expected = chance.choice(self.cases)
        job = self.submit(queries, options)
        self.assertEqual(self.server.ask("GET", job + "/result", wait=60).text, expected)
        return 2

    def cancelled(self, chance):
        job = self.submit(*chance.choice(self.cases)[:2])
        self.assertIn(self.server.ask("DELETE", job).json["state"], ["cancelled", "done"])
        return 2

    def abandoned(self, chance):
        queries = chance.choice(self.cases)[0]
        if chance.random() < 0.2:
            self.submit(queries, {})
        else:
            whole = HEAD + b"Content-Length: %d\r\n\r\n" % len(queries) + queries
            self.send(whole[: chance.choice([len(whole), chance.randrange(len(whole))])]).close()
        return 1

    def malformed(self, chance):
        noise = chance.randbytes(chance.randrange(1, 300))
        if chance.random() < 0.5:
            kind = chance.choice(["application/json", "multipart/form-data; boundary=x", "text/plain"])
            answer = self.server.ask("POST", "/api/search", b"\1" + noise, {"Content-Type": kind})
            self.assertEqual(answer.status, 400)
        else:
            start = chance.choice(
                [b"", HEAD, HEAD + b"Transfer-Encoding: chunked\r\n\r\n", HEAD + b"Content-Length: "]
            )
            self.send(start + noise + b"\r\n\r\n").close()
        return 1

    def oversized(self, chance):
        body = chance.choice([TOO_LARGE, iter([TOO_LARGE]), gzip.compress(TOO_LARGE, 1), None])
        if body:
            self.assertEqual(self.server.ask("POST", "/api/search", body).status, 413)
        else:
            self.send(HEAD + b"X: " + b"x" * 200_000).close()
        return 1

    def slow_client(self, chance):
        self.slow.append(self.send(HEAD + chance.choice([b"X: ", b"Content-Length: 99999\r\n\r\n>a\n"])))
        return 1

    def run_client(self, seed):
        weights = {
            self.good_search: 35,
            self.good_job: 15,
            self.cancelled: 5,
            self.abandoned: 10,
            self.malformed: 12,
            self.oversized: 5,
            self.slow_client: 2,
        }
        chance, counts = random.Random(seed), collections.Counter()
        while counts.total() < REQUESTS_OF_ROUND / CLIENTS:
            (act,) = chance.choices(list(weights), list(weights.values()))
            counts[act.__name__] += act(chance)
        return counts

    def resident_megabytes(self):
        pages = Path(f"/proc/{self.server.process.pid}/statm").read_text().split()[1]
        return int(pages) * os.sysconf("SC_PAGE_SIZE") / 2**20

    def check_slow_clients(self, seconds):
        """The server hangs up on each, without an answer."""
        while self.slow and select.select(self.slow[:1], [], [], seconds)[0]:
            with self.slow.pop(0) as client, contextlib.suppress(ConnectionError):
                self.assertEqual(client.recv(1), b"")

    def test_the_load(self):
        counts, memory, start = collections.Counter(), {}, time.monotonic()
        with ThreadPoolExecutor(CLIENTS) as clients:
            while counts.total() < REQUESTS or max(memory) < 2 * SECONDS_TO_SETTLE:
                seeds = range(counts.total(), counts.total() + CLIENTS)
                counts = sum(clients.map(self.run_client, seeds), counts)
                memory[round(time.monotonic() - start)] = round(self.resident_megabytes())
                self.check_slow_clients(0)
        print(f"{counts.total()} requests: {dict(counts)}; MB at each second: {memory}")

        self.check_slow_clients(60)
        self.assertEqual(self.slow, [])
        deadline = time.monotonic() + 60
        while (health := self.server.ask("GET", "/health").json)["stored_bytes"] > 0:
            self.assertLess(time.monotonic(), deadline, health)
            time.sleep(0.1)
        self.assertEqual([health[name] for name in ["waiting", "running", "kept"]], [0, 0, 0])
        self.assertLess(len(os.listdir(f"/proc/{self.server.process.pid}/task")), 30)
        if "STRANDLINE_SANITIZED" not in os.environ:  # The sanitizers hold memory of their own.
            settled = [size for second, size in memory.items() if second >= SECONDS_TO_SETTLE]
            self.assertLess(settled[-1], settled[0] + 16)
