"""The JSON API gives the program's bytes."""

import gzip
import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from example_case import EXAMPLE, GENES, GENOME, PROTEINS, QUERIES, ROOT, STRANDLINE, read_fasta
from server_case import ServerCase

FIRST = ">{}\n{}\n".format(*read_fasta(QUERIES)[2])


class Results(ServerCase):
    def program(self, queries, database, **options):
        words = [f"--{name}" if value is True else f"--{name}={value}" for name, value in options.items()]
        return self.search("-q", queries, "-d", database, *(word.replace("_", "-") for word in words))

    def test_every_format_is_the_programs(self):
        shutil.copy(PROTEINS, self.folder / "proteins")  # Reports name the database.
        (self.folder / "q.fa").write_text(FIRST)
        server = self.serve("-d", "proteins")
        job = server.ask("POST", "/api/jobs", {"query": FIRST, "top": 3})
        self.assertEqual(job.status, 202)
        self.assertRegex(job.json["ticket"], r"\A[0-9a-f]{32}\Z")
        path = "/api/" + job.headers["Location"]
        status = server.ask("GET", path, wait=60).json
        self.assertEqual(
            [status[name] for name in ["state", "progress", "queries", "hits"]], ["done", 1, 1, 3]
        )
        formats = ["tsv", "7", "csv qseqid stitle", "xml", "json", "pairwise", "html", "a3m", "sto", "afa"]
        for name in [*formats, "table", "paf", "bed", "gff"]:
            with self.subTest(name):
                answer = server.ask("GET", path + "/result", outfmt=name)
                self.assert_same_text(answer.text, self.program("q.fa", "proteins", top=3, outfmt=name))
        answer = server.ask("GET", path + "/result", outfmt="csv", header="", download="")
        self.assertEqual(answer.text, self.program("q.fa", "proteins", top=3, outfmt="csv", header=True))
        self.assertEqual(answer.headers["Content-Disposition"], "attachment; filename=hits.csv")
        self.assert_refused(server.ask("GET", path + "/result", outfmt="sam"), 400, "SAM")
        self.assert_refused(server.ask("GET", path + "/result", top=1), 400, "not an option of the output")

    def test_every_kind_of_search_is_the_programs(self):
        server = self.serve("-d", PROTEINS, "-d", f"rna={GENES}", GENOME)
        (self.folder / "q.fa").write_text(FIRST)
        primer = self.write_fasta("primer.fa", [("p", read_fasta(GENES)[0][1][500:522])])
        aligned = self.folder / "family.afa"
        aligned.write_text(self.program("q.fa", PROTEINS, outfmt="afa", top=4))
        contig = self.write_fasta("contig.fa", [("c", read_fasta(EXAMPLE / "contigs.fa")[0][1][:1500])])
        databases = {"proteins": PROTEINS, "rna": GENES, "genome": GENOME}
        for queries, name, options in [
            (QUERIES, "proteins", {"faster": True, "evalue": 1e-20, "min_identity": 40}),
            ("q.fa", "proteins", {"iterations": 2, "outfmt": "a3m", "max_rows": 4}),
            ("q.fa", "proteins", {"matrix": "pam30", "comp_stats": 2, "outfmt": "6 std qseq"}),
            (aligned, "proteins", {"query_type": "msa"}),
            (contig, "proteins", {"per_locus": 1, "fast": True, "evalue": 100, "no_hit_rows": True}),
            (GENES, "rna", {"no_self": True, "fastest": True}),
            (primer, "rna", {"max_mismatches": 2}),
            ("q.fa", "genome", {"evalue": 10}),
        ]:
            with self.subTest(name=name, **options):
                text = (self.folder / queries).read_text()
                answer = server.ask("POST", "/api/search", {"db": name, "query": text, **options})
                self.assert_same_text(answer.text, self.program(queries, databases[name], **options))

    def test_bam_and_lists_of_ids_and_taxa(self):
        records = read_fasta(GENES)
        self.write_fasta("d.fa", [(f"g{i} OX={(562, 9606)[i % 2]}", s) for i, (_, s) in enumerate(records)])
        taxonomy = ROOT / "tests" / "databases" / "taxonomy"
        self.run_command(STRANDLINE, "makedb", "d.fa", "-o", "d.sdb", "--taxonomy", taxonomy)
        server = self.serve("-d", "d.sdb")

        def found(**options):
            request = {"query": records[0][1][:300], "outfmt": "6 sseqid", **options}
            return sorted(set(server.ask("POST", "/api/search", request).text.split()))

        self.assertEqual(found(), ["g0", "g1", "g2", "g3"])
        self.assertEqual(found(ids=["g1", "g2", "g3"], exclude_ids="g2"), ["g1", "g3"])
        self.assertEqual(found(ids=[]), [])
        for listed in ["g1,g3", "g1, g3", '\ufeff>g1 first\r\n"g3"\r\n']:
            self.assertEqual(found(ids=listed), ["g1", "g3"])
        self.assertEqual(found(taxa=["Bacteria"]), ["g0", "g2"])
        self.assertEqual(found(exclude_taxa=562, top=None, fast=False), ["g1", "g3"])
        bam = server.ask("POST", "/api/search", records[0][1], outfmt="bam").body
        self.assertTrue(gzip.decompress(bam).startswith(b"BAM\1"))

    def test_a_file_as_people_save_it_may_be_the_body_or_a_part_of_a_form(self):
        server = self.serve()
        (self.folder / "q.fa").write_text(FIRST)
        expected = self.program("q.fa", PROTEINS, top=2)
        part = 'Content-Disposition: form-data; name="{}"\r\n\r\n'
        for body in [
            FIRST.encode(),
            gzip.compress(FIRST.encode()),
            FIRST.replace("\n", "\r\n").encode("utf-16"),
        ]:
            as_curl_does = {"Content-Type": "application/x-www-form-urlencoded"}
            self.assertEqual(server.ask("POST", "/api/search", body, as_curl_does, top=2).text, expected)
            form = f"--edge\r\n{part.format('top')}2\r\n--edge\r\n{part.format('query')}".encode()
            kind = {"Content-Type": "multipart/form-data; boundary=edge"}
            answer = server.ask("POST", "/api/search", form + body + b"\r\n--edge--\r\n", kind)
            self.assertEqual(answer.text, expected)

    def test_clients_at_once_get_their_own_rows(self):
        server = self.serve()
        records = [(title, letters[:80]) for title, letters in read_fasta(PROTEINS)[:24]]
        rows = self.program(self.write_fasta("q.fa", records), PROTEINS).splitlines(keepends=True)

        def search(record):
            ticket = server.ask("POST", "/api/jobs", ">{}\n{}".format(*record)).json["ticket"]
            text = server.ask("GET", f"/api/jobs/{ticket}/result", wait=60).text
            return text, server.ask("GET", f"/api/jobs/{ticket}").json["shared_with"]

        with ThreadPoolExecutor(len(records)) as clients:
            texts, shared = zip(*clients.map(search, records), strict=True)
        for (title, _), text in zip(records, texts, strict=True):
            self.assertEqual(text, "".join(row for row in rows if row.split()[0] == title.split()[0]))
        self.assertGreater(max(shared), 0)

    def test_the_databases_are_listed_with_examples_that_hit(self):
        server = self.serve("-d", PROTEINS, "-d", GENOME)
        listed = server.ask("GET", "/api/databases").json["databases"]
        self.assertEqual(
            [(one["title"], one["type"], one["sequences"]) for one in listed],
            [("proteins", "protein", 431), ("genome", "dna", 1)],
        )
        for one in listed:
            answer = server.ask("POST", "/api/search", one["example"], db=one["name"], top=1)
            self.assertEqual(answer.text.split()[2], "100.000")
        self.assertEqual(server.ask("GET", "/health").json["status"], "ok")
        self.assertEqual(server.ask("HEAD", "/health").status, 200)

    def test_the_manuals_examples(self):
        section = (
            (ROOT / "docs" / "server.md").read_text().partition("## The JSON API")[2].partition("###")[0]
        )
        script = "".join(re.findall(r"```sh\n(.*?)```", section, re.DOTALL))
        shutil.copy(QUERIES, self.folder)
        done = self.run_command("env", f"URL={self.serve().url}", "no_proxy=*", "bash", "-euc", script)
        self.assertTrue(done.stdout.startswith(self.program(QUERIES, PROTEINS, top=5)))
        self.assertIn("Q3J517", (self.folder / "hits.html").read_text())

    def test_warnings_reach_the_client(self):
        server = self.serve()
        request = {"query": FIRST.split()[-1], "min_identity": 0.9}  # Bare letters give none.
        warning = "--min-identity is in per cent; did you mean 90?"
        self.assertEqual(server.ask("POST", "/api/jobs", request).json["warnings"], [warning])
        header = server.ask("POST", "/api/search", request).headers["Strandline-Warnings"]
        self.assertEqual(json.loads(header), [warning])
        answer = server.ask("POST", "/api/jobs", FIRST, evalue=1, gap_open=50, top=1)
        self.assertIn("--evalue has no effect", answer.json["warnings"][0])


class Mistakes(ServerCase):
    def test_each_is_named(self):
        server = self.serve("-d", PROTEINS, "-d", GENES)
        for request, message in [
            ({"db": None}, "db is required; the databases are proteins, 16s"),
            ({"db": str(PROTEINS)}, "no database is named"),
            ({"query": None}, "has no query"),
            ({"query": ""}, "query: holds no sequence"),
            ({"query": ">a\nMKVLA\n>b\nMK%VL\n"}, "query:4:"),
            ({"query": ["MKV", "MKL"]}, "query is given twice"),
            ({"tpo": 3}, "did you mean --top?"),
            ({"top": -1}, "--top must be"),
            ({"fast": "perhaps"}, "true or false"),
            ({"outfmt": "sam"}, "SAM"),
            ({"taxa": "Bacteria"}, "taxa"),
            ({"top": {"a": 1}}, "one object"),
            ({"top": [[1]]}, "one object"),
            ({"top": [1] * 2000}, "too many"),
        ]:
            with self.subTest(message):
                answer = server.ask("POST", "/api/jobs", {"db": "proteins", "query": FIRST, **request})
                self.assert_refused(answer, 400, message)
        for body, message in [
            (b'{"query": ', "bad JSON"),
            (b"[" * 100_000, "one object"),
            (b"3", "one object"),
        ]:
            answer = server.ask("POST", "/api/jobs", body, {"Content-Type": "application/json"})
            self.assert_refused(answer, 400, message)
        self.assert_refused(server.ask("POST", "/api/jobs", FIRST, db=b"\xff"), 400, "named '\ufffd'")
        self.assert_refused(server.ask("GET", "/api/jobs/" + "0" * 32), 404, "no job has this ticket")
        self.assert_refused(server.ask("GET", "/api/jobs/a/b"), 404, "no such route")
        self.assert_refused(server.ask("PUT", "/api/jobs/a"), 405, "GET or DELETE")
        self.assertEqual(server.ask("GET", "/health").json["kept"], 0)

    def test_no_request_names_a_file_or_chooses_hardware(self):
        server = self.serve()
        (self.folder / "own").write_text((ROOT / "data" / "matrices" / "BLOSUM62").read_text())
        before = sorted(self.folder.iterdir())
        for name, value in [
            ("output", "x"),
            ("also", "tsv:x"),
            ("stats", "x"),
            ("threads", 1),
            ("resume", ""),
        ]:
            answer = server.ask("POST", "/api/search", FIRST, **{name: value})
            self.assert_refused(answer, 400, f"--{name} cannot be given in a request")
        for name in ["o", "out", "top=1 --output", "-output"]:
            self.assert_refused(
                server.ask("POST", "/api/search", FIRST, **{name: "x"}), 400, "unknown option"
            )
        self.assert_refused(server.ask("POST", "/api/search", FIRST, matrix="own"), 400, "a built-in one")
        answer = server.ask("POST", "/api/search", FIRST, ids="own")
        self.assertIn("'own'", answer.headers["Strandline-Warnings"])
        self.assertEqual(sorted(self.folder.iterdir()), before)

    def test_a_database_that_is_damaged_meanwhile_shows_in_the_health(self):
        self.run_command(STRANDLINE, "makedb", PROTEINS, "-o", "d.sdb")
        server = self.serve("-d", "d.sdb", "-d", GENES, "--device", "cpu")
        with (self.folder / "d.sdb").open("r+b") as file:
            file.seek(5000)
            file.write(bytes(100))
        self.assert_refused(server.ask("POST", "/api/search", FIRST, db="d"), 500, "damaged")
        self.assert_refused(server.ask("GET", "/health"), 503, "damaged")
        self.assertEqual(server.ask("POST", "/api/search", "ACGT" * 9, db="16s").status, 200)
        self.assertEqual(server.ask("GET", "/health").status, 200)

    def test_the_command_line(self):
        def refusal(status, *words):
            return self.run_command(STRANDLINE, "serve", "--port", "0", *words, status=status).stderr

        self.assertIn("--db is required", refusal(1))
        self.assertIn("two databases are named 'proteins'", refusal(1, "-d", PROTEINS, "-d", PROTEINS))
        self.assertIn("missing", refusal(3, "-d", PROTEINS, "-d", "missing"))
        self.assertIn("without a scheme", refusal(1, "-d", PROTEINS, "--allow-host", "https://lab"))
        port = self.serve().address[1]
        taken = self.run_command(STRANDLINE, "serve", "-d", PROTEINS, "--port", port, status=4)
        self.assertIn("already in use", taken.stderr)
