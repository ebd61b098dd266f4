#!/usr/bin/env python3
"""Times warm searches with default options: over HTTP, and from Python if the package is installed."""

import argparse
import http.client
import importlib.util
import re
import statistics
import subprocess
import threading
import time
import urllib.parse
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

RUNS, CLIENTS = 21, 32


class Server:
    def __init__(self, program: str, database: str) -> None:
        command = [program, "serve", "-d", database, "--port", "0"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self.process.stdout is not None
        self.address = urllib.parse.urlsplit(self.process.stdout.readline().strip()).netloc
        self.local = threading.local()

    def search(self, queries: str) -> tuple[bytes, float]:
        """The rows, and the seconds of the scan. Each thread keeps its connection."""
        if not hasattr(self.local, "connection"):
            self.local.connection = http.client.HTTPConnection(self.address)
        self.local.connection.request("POST", "/api/search", queries.encode())
        answer = self.local.connection.getresponse()
        rows = answer.read()
        if answer.status != 200:
            raise RuntimeError(rows.decode())
        return rows, float(re.findall(r"scan;dur=([\d.]+)", answer.headers["Server-Timing"])[0]) / 1000


def time_one_query(label: str, search: Callable[[], float]) -> None:
    """`search` returns the seconds of its scan."""
    walls, scans = [], []
    for _ in range(RUNS):
        start = time.perf_counter()
        scans.append(search())
        walls.append(time.perf_counter() - start)
    wall, scan = statistics.median(walls), statistics.median(scans)
    print(
        f"{label}: median {1000 * wall:.1f} ms, the scan {1000 * scan:.1f}: {wall / scan:.2f} times; "
        f"first {1000 * walls[0]:.1f} ms, slowest after it {1000 * max(walls[1:]):.1f} ms"
    )


def time_clients(server: Server, records: list[str]) -> None:
    start = time.perf_counter()
    rows = server.search("".join(records))[0]
    batch = len(records) / (time.perf_counter() - start)
    with ThreadPoolExecutor(CLIENTS) as clients:
        start = time.perf_counter()
        answers = list(clients.map(server.search, records))
        together = len(records) / (time.perf_counter() - start)
    if b"".join(answer[0] for answer in answers) != rows:
        raise RuntimeError("the clients' rows differ from those of the batch")
    print(
        f"queries a second: one batch {batch:.1f}, {CLIENTS} clients {together:.1f}: {together / batch:.0%}"
    )


def time_beside_batch(server: Server, query: str, records: list[str]) -> None:
    walls = []
    with ThreadPoolExecutor() as other:
        batch = other.submit(server.search, "".join(records))
        while not batch.done():
            start = time.perf_counter()
            server.search(query)
            walls.append(time.perf_counter() - start)
        batch.result()
    print(f"beside the batch: median {statistics.median(walls):.2f} s, slowest {max(walls):.2f} s")


def time_python(path: str, query: str) -> None:
    import strandline

    database = strandline.Database(path)

    def search() -> float:
        results = database.search(query)
        for result in results:
            for hit in result.hits:
                _ = hit.id, hit.evalue
        return float(results.stats["scan_seconds"])

    time_one_query("Python", search)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of strandline")
    parser.add_argument("database")
    parser.add_argument("query", type=Path, help="FASTA of one query")
    parser.add_argument("queries", type=Path, help="FASTA of many, which the clients send one by one")
    arguments = parser.parse_args()
    query = arguments.query.read_text()
    records = re.split(r"(?m)^(?=>)", arguments.queries.read_text())[1:]

    server = Server(arguments.program, arguments.database)
    try:
        time_one_query("HTTP", lambda: server.search(query)[1])
        time_clients(server, records)
        time_beside_batch(server, query, records)
    finally:
        server.process.terminate()
        server.process.wait()
    if importlib.util.find_spec("strandline"):
        time_python(arguments.database, query)


if __name__ == "__main__":
    main()
