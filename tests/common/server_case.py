"""A base for tests that start `strandline serve` on a free port of loopback, and talk to it."""

import http.client
import json
import signal
import subprocess
import urllib.parse
from dataclasses import dataclass
from pathlib import Path

from example_case import PROTEINS, STRANDLINE, ExampleCase


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def text(self):
        return self.body.decode()

    @property
    def json(self):
        return json.loads(self.body)


class Server:
    def __init__(self, words, folder):
        self.log = Path(folder) / f"server-{id(self)}.log"
        with self.log.open("w") as log:
            command = [STRANDLINE, "serve", "--port", "0", *map(str, words)]
            self.process = subprocess.Popen(
                command, cwd=folder, stdout=subprocess.PIPE, stderr=log, text=True
            )
        with self.process.stdout as out:
            self.url = out.readline().strip()
        assert self.url, (self.process.wait(), self.log.read_text())
        url = urllib.parse.urlsplit(self.url)
        self.address = (url.hostname, url.port)

    def connect(self):
        return http.client.HTTPConnection(*self.address, timeout=120)

    def ask(self, method, path, body=None, headers=None, **parameters):
        """A body that is a dict is sent as JSON."""
        headers = dict(headers or {})
        if isinstance(body, dict):
            body = json.dumps(body)
            headers["Content-Type"] = "application/json"
        if parameters:
            path += "?" + urllib.parse.urlencode(parameters, doseq=True)
        connection = self.connect()
        try:
            connection.request(method, path, body.encode() if isinstance(body, str) else body, headers)
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read())
        finally:
            connection.close()

    def stop(self):
        """Returns the exit status. That of a sanitizer's finding is not 0."""
        self.process.send_signal(signal.SIGTERM)
        try:
            return self.process.wait(timeout=60)
        finally:
            self.process.kill()


class ServerCase(ExampleCase):
    def serve(self, *words):
        """Of the example's proteins, unless the words name databases. It must end cleanly after the test."""
        server = Server(words if "-d" in words else ("-d", PROTEINS, *words), self.folder)
        self.addCleanup(lambda: self.assertEqual(server.stop(), 0, server.log.read_text()))
        return server

    def assert_refused(self, answer, status, message):
        self.assertEqual(answer.status, status, answer.body[:500])
        self.assertIn(message, answer.json["error"])
