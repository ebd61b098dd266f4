"""The page of `strandline serve`, in Chromium."""

import gzip
import http.server
import json
import re
import threading
import time
import unittest
import urllib.parse

from browser import CHROMIUM, shared_browser
from example_case import GENOME, PROTEINS, QUERIES, STRANDLINE, read_fasta
from server_case import ServerCase

MARKUP = "<img src=x onerror=alert(1)></script><b id=injected>&amp;\"'"
PROTEIN = read_fasta(PROTEINS)[0][1]
TABLE = ("--outfmt", "tsv std stitle", "--header")


class Proxy(http.server.BaseHTTPRequestHandler):
    """Serves a server below /lab/. Its `answer_instead` may give a status and a body for a path."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers["Content-Length"] or 0))
        if not self.path.startswith("/lab/"):
            return self.send_error(404)
        if instead := self.server.answer_instead(self.path):
            (status, body), headers = instead, []
        else:
            answer = self.server.behind.ask(self.command, self.path.removeprefix("/lab"), body, self.headers)
            status, body, headers = answer.status, answer.body, answer.headers.items()
        self.send_response_only(status)
        for name, value in headers:
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET


@unittest.skipUnless(CHROMIUM, "Chromium is not installed")
class PageTest(ServerCase):
    def setUp(self):
        super().setUp()
        self.browser = shared_browser()
        self.browser.resize(1400)
        self.browser.errors.clear()
        self.browser.requests.clear()

    def tearDown(self):
        """No test may cause a script error, a breach of a policy, or a request outside the page's address."""
        self.browser.load("Page.navigate", url="about:blank")
        self.assertEqual(self.browser.errors, [])
        asked = [re.sub(r"//[^/]*@", "//", url) for url in self.browser.requests]
        self.assertIn(self.root + "page.js", asked)
        self.assertEqual([url for url in asked if not url.startswith((self.root, "data:", "blob:"))], [])

    def visit(self, url, password=None):
        self.root = url + "/"
        self.load(
            "Page.navigate", url=self.root.replace("//", f"//me:{password}@") if password else self.root
        )

    def visit_server(self, *words):
        server = self.serve(*words)
        self.visit(server.url)
        return server

    def visit_through_proxy(self, answer_instead):
        proxy = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Proxy)
        proxy.behind, proxy.answer_instead = self.serve(), answer_instead
        threading.Thread(target=proxy.serve_forever, args=(0.02,)).start()
        self.addCleanup(proxy.server_close)
        self.addCleanup(proxy.shutdown)
        self.visit(f"http://127.0.0.1:{proxy.server_port}/lab")
        return proxy

    def load(self, method, **parameters):
        self.browser.load(method, **parameters)
        self.browser.wait_until("!document.getElementById('search').hidden")

    def text(self, selector):
        return "".join(self.browser.texts(selector))

    def value(self, selector):
        return self.browser.first(selector, "node.value")

    def await_text(self, selector, pattern):
        node = f"document.querySelector('{selector}')"
        self.browser.wait_until(f"{node}?.checkVisibility() && /{pattern}/.test({node}.textContent)")

    def choose(self, selector, beginning):
        option = f"[...node.options].find((option) => option.text.startsWith({json.dumps(beginning)}))"
        self.browser.first(
            selector, f"({option}.selected = true, node.dispatchEvent(new Event('input', {{bubbles: true}})))"
        )

    def choose_file(self, path):
        chooser = self.browser.call("Runtime.evaluate", expression="document.getElementById('file-chooser')")
        self.browser.call("DOM.setFileInputFiles", files=[str(path)], objectId=chooser["result"]["objectId"])

    def drop(self, *paths):
        data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            self.browser.call("Input.dispatchDragEvent", type=kind, x=200, y=20, data=data)

    def submit(self, text=None):
        if text is not None:
            self.browser.type("#text", text)
        self.browser.click("#submit")

    def find_hits(self, text=None):
        before = self.browser.evaluate("location.hash")
        self.submit(text)
        self.browser.wait_until(f"location.hash != '{before}' && !!document.querySelector('iframe')")

    def report(self, kind="iframe"):
        self.browser.wait_until("!!document.querySelector('iframe')")
        return self.browser.inside(kind, self.browser.first("iframe", "node.src"))

    def download(self, format_name):
        self.choose("#format", format_name)
        return self.browser.download("#download")

    def focus_after(self, *keys):
        reached = []
        for key in keys:
            self.browser.press(key)
            reached.append(self.browser.first(":focus", "node.id || node.name"))
        return " ".join(reached)

    def offered_options(self):
        return self.browser.each("#choices input", "node.name")

    def test_the_example_finds_its_source_and_suits_each_window(self):
        server = self.visit_server()
        (database,) = server.ask("GET", "/api/databases").json["databases"]
        self.assertIn(
            f"Protein · 431 sequences, 170,612 letters\nOn {database['device']}",
            self.text("#database-facts"),
        )
        self.browser.type("#text", "former")
        self.browser.click("#example")
        self.assertEqual(self.value("#text"), database["example"])
        self.find_hits()
        self.assertRegex(
            self.text("#job-summary"), r"\d+ hits?\s+1 query in proteins · protein against protein"
        )
        with self.report():
            self.assertIn(database["example"].split()[2], self.browser.texts(".hit .title")[0])
        for width in (375, 900, 1400):
            self.browser.resize(width)
            self.assertTrue(self.browser.first("html", "node.scrollWidth <= node.clientWidth"), width)
        self.browser.evaluate("document.execCommand('undo')")
        self.assertEqual(self.value("#text"), "former")

    def test_the_policy_allows_nothing_inline(self):
        policy = self.visit_server().ask("GET", "/").headers["Content-Security-Policy"]
        self.assertIn("default-src 'none'; script-src 'self';", policy)
        self.assertNotIn("unsafe", policy)
        self.browser.evaluate("document.body.setAttribute('style', 'color: red')")
        self.browser.evaluate("new Promise(requestAnimationFrame)")
        self.assertIn("Content Security Policy", str(self.browser.errors))
        self.browser.errors.clear()

    def test_the_keyboard_reaches_each_control_and_each_has_a_name(self):
        self.visit_server()
        self.assertEqual(self.focus_after("Tab", "Enter"), "example text")
        self.assertEqual(self.focus_after(*["Tab"] * 6), "db method top evalue iterations submit")
        self.browser.press("Enter")
        self.await_text("#print", "Print")
        self.assertEqual(self.focus_after(*["Tab"] * 4), "open-report print format download")
        roles = ("button", "link", "textbox", "spinbutton", "combobox", "checkbox", "Iframe")
        nodes = self.browser.call("Accessibility.getFullAXTree")["nodes"]
        names = [node["name"]["value"] for node in nodes if node["role"]["value"] in roles]
        self.assertIn("Sequences", names)
        self.assertNotIn("", names)

    def test_options_and_formats_suit_the_search_and_give_the_rows_of_the_program(self):
        lineages = self.folder / "lineages.tsv"
        ids = [title.split()[0] for title, _ in read_fasta(PROTEINS)]
        lineages.write_text("".join(f"{id}\t{('Even', 'Odd')[i % 2]}\n" for i, id in enumerate(ids)))
        self.run_command(STRANDLINE, "makedb", PROTEINS, "-o", "taxa.sdb", "--lineages", lineages)
        self.visit_server("-d", "taxa.sdb", "-d", GENOME)
        self.browser.type("#text", QUERIES.read_text())
        self.assertEqual(self.offered_options(), ["top", "evalue", "iterations", "taxa"])
        options = {"top": "3", "evalue": "1e-20", "iterations": "2", "taxa": "Odd"}
        for name, text in options.items():
            self.browser.type(f"[name={name}]", text)
        self.choose("[name=method]", "Seeded: fastest")
        self.find_hits()
        self.assertIn("fastest=1", "".join(self.browser.requests))
        words = [f"--{name}={text}" for name, text in options.items()]
        expected = self.search("-q", QUERIES, "-d", "taxa.sdb", "--fastest", *words, *TABLE)
        self.assertEqual(self.download_all("tsv csv html txt xml json a3m afa sto")["tsv"], expected)
        time.sleep(1)  # Chromium drops the eleventh download of a second.

        # The iterations and the taxa stay in their hidden boxes, and would spoil this search.
        self.choose("[name=db]", "genome")
        self.browser.type("[name=evalue]", "")
        self.browser.type("#text", read_fasta(GENOME)[0][1][5000:5024])
        self.assertEqual(self.offered_options(), ["top", "evalue", "per-locus"])
        self.choose("[name=method]", "Every site")
        self.assertEqual(self.offered_options(), ["top", "evalue", "max-mismatches"])
        self.find_hits()
        self.assertIn("\t5001\t5024\t", self.download_all("tsv csv html txt xml json gff gff sam")["tsv"])

    def download_all(self, endings):
        """The offered formats must be those with these endings. Returns their texts, by ending."""
        formats = self.browser.first("#format", "[...node.options].map((option) => option.text)")
        names, texts = zip(*map(self.download, formats), strict=True)
        self.assertEqual(list(names), [f"hits.{ending}" for ending in endings.split()])
        return dict(zip(endings.split(), texts, strict=True))

    def test_a_file_goes_as_it_is_and_leaves_the_text_alone(self):
        self.visit_server("--max-request", "64K")
        packed, wide, large = (self.folder / name for name in ("q.fa.gz", "wide.fa", "large.fa"))
        packed.write_bytes(gzip.compress(f">packed\n{PROTEIN}\n".encode()))
        wide.write_text(f">wide\n{PROTEIN}\n", encoding="utf-16")
        large.write_text("A" * 100_000)
        self.browser.type("#text", "typed")
        self.choose_file(large)
        self.await_text("#error", "large.fa has 97.7 KiB, which is more than .* 64 KiB")
        self.drop(packed, wide)
        self.await_text("#error", "one file at a time")
        self.assertFalse([url for url in self.browser.requests if "jobs" in url])
        for give, path, query in [(self.drop, packed, "packed"), (self.choose_file, wide, "wide")]:
            give(path)
            self.await_text("#file-facts", path.name)
            self.find_hits()
            self.assertIn(f"\n{query}\t", self.download("Table (TSV)")[1])
        wide.unlink()
        self.submit()
        self.await_text("#error", "wide.fa cannot be read")
        self.browser.click("#remove-file")
        self.assertEqual(self.browser.each("#text", "node.value"), ["typed"])

    def test_markup_stays_text(self):
        self.write_fasta("s.fa", [(f"subject {MARKUP}", PROTEIN)])
        self.run_command(STRANDLINE, "makedb", "s.fa", "-o", "s.sdb", "--title", MARKUP)
        name = "<i>&amp;\"'"  # Neither = nor / can be in a name.
        self.visit_server("-d", f"{name}=s.sdb")
        self.assertEqual(self.text("[name=db]"), name)
        self.assertIn(MARKUP, self.text("#database-facts"))
        self.choose_file(self.write_fasta(name, [(f"query {MARKUP}", PROTEIN)]))
        self.await_text("#file-facts", "bytes|KiB")
        self.assertEqual(self.text("#file-facts b"), name)
        self.find_hits()
        self.assertIn(name, self.text("#job-facts"))
        with self.report():
            self.assertEqual(self.text("#query-description"), MARKUP)
            self.assertIn(MARKUP, self.text(".hit .title"))
            self.assertEqual(self.browser.texts("#injected, img"), [])
        self.browser.type("[name=evalue]", MARKUP)
        self.submit()
        self.await_text("#error", "evalue")
        self.assertIn(MARKUP, self.text("#error"))
        self.assertEqual(self.browser.texts("#injected, img, i"), [])

    def test_errors_warnings_and_no_hits_are_told_and_the_input_stays(self):
        self.visit_server()
        self.submit(" \n")
        self.await_text("#error", "Paste some sequences")
        self.submit(">bad\nMKV{LA\n")
        self.await_text("#error", "query:2")
        self.assertEqual(self.value("#text"), ">bad\nMKV{LA\n")
        self.submit(">numbered\n1 MKWWHHPC\n")
        self.await_text("#job-state", "No hits")
        self.assertIn("dropped 1 digit", self.text("#warnings"))
        self.assertIn("E-value", self.text("#advice"))
        self.assertEqual(self.browser.texts("#error:not(:empty), #download, #cancel, iframe"), [])

    def test_what_is_too_large_is_a_message(self):
        self.visit_server("--max-result", "20K")
        self.submit(f">q\n{PROTEIN}\n" * 50)
        self.await_text("#error", "the hits take more than")
        self.assertEqual(self.text("#job-state"), "Failed")
        self.browser.type("[name=top]", "1")
        self.submit(f">q\n{PROTEIN}\n")
        self.await_text("#error", "in this format the result is larger")
        self.assertEqual(self.browser.texts("iframe, #print"), [])
        self.assertEqual(self.download("Table (CSV)")[0], "hits.csv")
        self.assertEqual(self.text("#error"), "")
        self.choose("#format", "Report")
        self.browser.click("#download")
        self.await_text("#error", "in this format the result is larger")
        self.assertEqual(self.download("Table (TSV)")[0], "hits.tsv", "the refusal was not saved before it")

    def test_the_address_holds_the_search(self):
        server = self.visit_server()
        self.find_hits(f">first\n{PROTEIN}\n")
        ticket = self.browser.evaluate("location.hash").removeprefix("#job=")
        self.browser.type("[name=top]", "7")
        self.find_hits(f">second\n{PROTEIN}\n")
        self.load("Page.reload")
        with self.report():
            self.assertEqual(self.text("#query-id"), "second")
        self.assertEqual((self.value("#text"), self.value("[name=top]")), (f">second\n{PROTEIN}\n", "7"))
        self.browser.follow("history.back()")
        with self.report():
            self.assertEqual(self.text("#query-id"), "first")
        self.browser.follow("history.back()")
        self.assertEqual(self.browser.texts("#job"), [])
        server.ask("DELETE", f"/api/jobs/{ticket}")
        self.browser.follow("history.forward()")
        self.await_text("#job-state", "This search has expired")
        self.assertIn("results are kept for", self.text("#error"))

    def test_a_long_search_shows_its_progress_and_can_be_cancelled(self):
        server = self.visit_server("--device", "cpu", "--threads", "1")
        self.choose_file(self.write_fasta("many.fa", read_fasta(PROTEINS) * 10))
        self.await_text("#file-facts", "many.fa")
        self.submit()
        self.await_text("#job-facts", r"4,310 queries.* [1-9]\d*% scanned")
        self.assertEqual(self.text("#job-state"), "Searching")
        self.assertEqual(self.browser.each("#progress", "node.position > 0"), [True])
        self.browser.click("#cancel")
        self.await_text("#job-state", "Cancelled")
        self.assertEqual(server.ask("GET", "/health").json["running"], 0)
        self.assertEqual(self.browser.first(":focus", "node.id"), "job-state")
        self.assertEqual(self.browser.texts("#progress, #cancel"), [])

    def test_it_works_below_the_path_of_a_proxy_and_outlasts_its_failure(self):
        waiting = {"state": "waiting", "queries": 1, "database": "d", "waiting_seconds": 3, "warnings": []}
        answers, is_mended, waits = [(200, json.dumps(waiting).encode())], threading.Event(), []

        def answer_instead(path):
            if "?wait=" not in path:
                return None
            waits.append(urllib.parse.urlsplit(path).query)
            return answers.pop() if answers else None if is_mended.is_set() else (502, b"Bad gateway")

        self.visit_through_proxy(answer_instead)
        self.submit(f">q\n{PROTEIN}\n")
        self.await_text("#advice", "status 502. Trying again")
        self.assertEqual(self.text("#job-state"), "Waiting for its turn")
        is_mended.set()
        with self.report():
            self.assertEqual(self.text("#query-id"), "q")
        self.assertEqual(self.text("#advice"), "")
        self.assertEqual(waits[:3], ["wait=0", "wait=1", "wait=1"])
        self.assertLess(len(waits), 8, "it pauses after a failure")

    def test_the_report_works_in_its_sandbox_behind_a_token(self):
        token = "a-token-of-some-length"
        (self.folder / "token").write_text(token)
        self.visit(self.serve("--token-file", "token").url, password=token)
        self.find_hits(QUERIES.read_text())
        self.assertEqual(self.download("BLAST XML")[0], "hits.xml")
        steps = self.browser.evaluate("history.length")
        with self.report():
            self.use_report()
            self.assertEqual(
                self.browser.evaluate("history.length"), steps, "Back leads to the former search"
            )
            self.browser.evaluate("window.onbeforeprint = () => { window.wasPrinted = true; }")
        self.browser.click("#print")
        with self.report():
            self.browser.wait_until("window.wasPrinted")
        self.browser.click("#open-report")
        with self.report("page"):
            self.use_report()
            self.browser.follow("history.back()")
            self.assertEqual(self.text("#query-id"), read_fasta(QUERIES)[0][0].split()[0])
            self.assertTrue(self.browser.pdf(landscape=False).startswith(b"%PDF"))

    def use_report(self):
        self.assertEqual(self.browser.evaluate("origin"), "null")
        second = read_fasta(QUERIES)[1][0].split()[0]
        self.browser.click("#queries a:nth-child(2)")
        self.browser.wait_until(f"document.getElementById('query-id').textContent == {json.dumps(second)}")
        subject = self.browser.each(".hit", "node.title.split(' ')[0]")[1]
        self.browser.type("[name=text]", subject)
        self.assertEqual(len(self.browser.texts(".hit")), 1)
        _, table = self.browser.download("[data-download=tsv]")
        self.assertIn(subject, table.splitlines()[1])
