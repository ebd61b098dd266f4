"""ColabFold's routes, through a client that reads their answers as ColabFold, Boltz and Chai do."""

import base64
import io
import random
import shutil
import tarfile
import time
import unittest
import urllib.parse

from example_case import GENES, PROTEINS, QUERIES, STRANDLINE, read_fasta
from server_case import ServerCase

MAIN, ENVIRONMENT, PAIRS = "uniref.a3m", "bfd.mgnify30.metaeuk30.smag30.a3m", "pair.a3m"
AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
FORM = {"Content-Type": "application/x-www-form-urlencoded"}

# Each taxon's parent and rank.
TREE = {
    1: (1, "no rank"),
    2: (1, "genus"),
    3: (1, "no rank"),
    **dict.fromkeys((10, 20, 30, 40, 50), (2, "species")),
    11: (10, "strain"),
    12: (10, "no rank"),
}
# The chain that each subject is like, its changes, and its taxon.
SUBJECTS = [
    *[("A", 40, 10), ("A", 25, 11), ("B", 25, 12), ("C", 25, 10)],
    *[("A", 5, 20), ("B", 5, 20), ("B", 45, 20)],
    *[("A", 15, 30), ("B", 15, 30), ("C", 15, 30)],
    *[("B", 35, 40), ("C", 35, 40)],
    ("A", 2, 50),
    *[(chain, 3, taxon) for chain in "ABC" for taxon in (0, 1, 2, 3)],
]
CHAINS = {name: "".join(random.Random(name).choices(AMINO_ACIDS, k=120)) for name in "ABC"}
A, B, C = CHAINS.values()


def relative(letters, changes, seed):
    """Its ends are unchanged, so that it aligns whole."""
    chance, changed = random.Random(seed), list(letters)
    for position in chance.sample(range(10, len(letters) - 10), changes):
        changed[position] = chance.choice(AMINO_ACIDS.replace(letters[position], ""))
    return "".join(changed)


def submit(server, mode, chains, route=None, headers=None):
    if not isinstance(chains, str):
        chains = "".join(f">{number}\n{letters}\n" for number, letters in enumerate(chains, 101))
    route = route or ("pair" if mode.startswith("pair") else "msa")
    form = urllib.parse.urlencode({"q": chains, "mode": mode})
    return server.ask("POST", f"/ticket/{route}", form, FORM | (headers or {}))


def finish(server, answer, headers=None):
    """The last answer about a ticket."""
    while answer.json["status"] in ("PENDING", "RUNNING"):
        answer = server.ask("GET", f"/ticket/{answer.json['id']}", headers=headers)
    return answer


def ids(rows):
    return [name.split("/")[0] for name, _ in rows]


class ColabFoldCase(ServerCase):
    def files(self, server, mode, chains, headers=None):
        state = finish(server, submit(server, mode, chains, headers=headers), headers).json
        self.assertEqual(state["status"], "COMPLETE", state)
        archive = server.ask("GET", f"/result/download/{state['id']}", headers=headers)
        with tarfile.open(fileobj=io.BytesIO(archive.body), mode="r:gz") as tar:
            return {member.name: tar.extractfile(member).read().decode("ascii") for member in tar}

    def alignments(self, text, chains):
        """For each chain, the names and letters of the rows after its own."""
        *blocks, rest = text.split("\0")
        self.assertEqual(rest, "")
        found = []
        for number, (block, chain) in enumerate(zip(blocks, chains, strict=True), 101):
            lines = block.splitlines()
            self.assertEqual(lines[:2], [f">{number}", chain])
            rows = list(zip(lines[2::2], lines[3::2], strict=True))
            for header, letters in rows:
                self.assertRegex(header, r"^>[!-~]+$")
                self.assertEqual(sum(not letter.islower() for letter in letters), len(chain))
            found.append([(header[1:], letters) for header, letters in rows])
        return found

    def fetch(self, server, mode, chains, name=MAIN):
        return self.alignments(self.files(server, mode, chains)[name], chains)


class Alignments(ColabFoldCase):
    def test_rows_are_those_of_an_iterated_search(self):
        chains = [letters for _, letters in read_fasta(QUERIES)[:2]]
        found = self.fetch(self.serve(), "nofilter", chains)
        for chain, rows in zip(chains, found, strict=True):
            query = self.write_fasta("query.fa", [("query", chain)])
            options = ("--iterations", 3, "--evalue", 0.1, "--max-hsps", 10, "--outfmt", "a3m")
            lines = self.search("-q", query, "-d", PROTEINS, *options).splitlines()
            self.assertGreater(len(rows), 1)
            self.assertEqual([name for name, _ in rows], [line[1:].split()[0] for line in lines[2::2]])
            self.assertEqual([letters for _, letters in rows], lines[3::2])

    def test_each_mode_has_its_files_from_the_chosen_databases(self):
        words = ["-d", GENES]
        for name in ("first", "second"):
            words += ["-d", self.write_fasta(f"{name}.fa", [(name, relative(A, 20, name))])]
        for options, main, environment in (
            ((), ["first"], []),
            (("--colabfold-db", "second", "--colabfold-env", "first"), ["second"], ["first"]),
        ):
            server = self.serve(*words, *options)
            for mode in ("all", "nofilter", "env", "env-nofilter"):
                files = self.files(server, mode, [A])
                self.assertEqual(files.pop("pdb70.m8"), "")
                self.assertEqual(
                    {name: ids(self.alignments(text, [A])[0]) for name, text in files.items()},
                    {MAIN: main} | ({ENVIRONMENT: environment} if "env" in mode else {}),
                )

    def test_the_filter_drops_near_copies_only_from_deep_alignments(self):
        distinct = [(f"a{i}", relative(A, 25, i)) for i in range(600)]
        copies = [(f"copy{i}", letters) for i, (_, letters) in enumerate(distinct)]
        shallow = [(f"b{i}", B) for i in range(3)]
        server = self.serve("-d", self.write_fasta("deep.fa", distinct + copies + shallow))
        self.assertEqual([len(rows) for rows in self.fetch(server, "nofilter", [A, B])], [1200, 3])
        deep, few = self.fetch(server, "all", [A, B])
        self.assertCountEqual([letters for _, letters in deep], [letters for _, letters in distinct])
        self.assertCountEqual(ids(few), ["b0", "b1", "b2"])

    def test_odd_chains_keep_their_places_and_lengths(self):
        server = self.serve("-d", self.write_fasta("one.fa", [("a", A)]))
        text = self.files(server, "all", [A, A.lower(), "M", B, A + "*", A])[MAIN]
        found = self.alignments(text, [A, A, "M", B, A + "X", A])
        self.assertEqual([ids(rows) for rows in found], [["a"], ["a"], [], [], ["a"], ["a"]])
        self.assertEqual(self.fetch(server, "all", ["GATTACAGATTACA"]), [[]])

    def test_titles_cannot_break_a_file(self):
        titles = ["joined\1second header", "tab\there > there", "caf\u00e9 line\u2028break"]
        server = self.serve("-d", self.write_fasta("titles.fa", [(title, A) for title in titles]))
        self.assertCountEqual(ids(self.fetch(server, "all", [A, B])[0]), ["joined", "tab", "caf__"])

    @unittest.skipUnless(shutil.which("makeblastdb"), "needs NCBI's makeblastdb")
    def test_nor_can_a_nul_which_only_a_blast_database_holds(self):
        fasta = self.write_fasta("nul.fa", [("oneQQtwo threeQQfour", A), ("c", C), ("d", C)])
        self.run_command("makeblastdb", "-in", fasta, "-dbtype", "prot", "-out", "nul")
        headers = self.folder / "nul.phr"
        headers.write_bytes(headers.read_bytes().replace(b"QQ", b"\0\0"))
        found = self.fetch(self.serve("-d", "nul"), "all", [A, B])
        self.assertEqual([ids(rows) for rows in found], [["one______two"], []])

    def test_an_archive_waits_for_a_client_that_gave_up(self):
        server = self.serve("-d", self.write_fasta("many.fa", [(i, relative(A, 25, i)) for i in range(2000)]))
        route = f"/result/download/{finish(server, submit(server, 'all', [A])).json['id']}"
        archive = server.ask("GET", route).body
        deadline = time.monotonic() + 30
        while "kept for its next try" not in server.log.read_text():
            self.assertLess(time.monotonic(), deadline)
            connection = server.connect()
            connection.request("GET", route)
            time.sleep(0.002)
            connection.close()
        self.assertEqual(server.ask("GET", route).body, archive)


class Pairs(ColabFoldCase):
    def make_database(self, records, *options):
        self.run_command(
            STRANDLINE, "makedb", self.write_fasta("taxa.fa", records), "-o", "taxa.sdb", *options
        )
        return self.folder / "taxa.sdb"

    def write_tree(self):
        """Returns makedb's option for it."""
        nodes = (f"{taxon}\t|\t{parent}\t|\t{rank}\t|\n" for taxon, (parent, rank) in TREE.items())
        names = (f"{taxon}\t|\ttaxon{taxon}\t|\t\t|\tscientific name\t|\n" for taxon in TREE)
        (self.folder / "nodes.dmp").write_text("".join(nodes))
        (self.folder / "names.dmp").write_text("".join(names))
        return "--taxonomy", self.folder

    def serve_subjects(self, *options):
        self.letters, numbers = {}, ""
        for chain, changes, taxon in SUBJECTS:
            name = f"{chain}_{changes}_{taxon}"
            self.letters[name] = relative(CHAINS[chain], changes, name)
            numbers += f"{name}\t{taxon}\n" if taxon else ""
        (self.folder / "taxa.tsv").write_text(numbers)
        database = self.make_database(self.letters.items(), "--taxon-map", "taxa.tsv", *options)
        return self.serve("-d", PROTEINS, "-d", database)

    def paired(self, server, mode, chains):
        return list(zip(*map(ids, self.fetch(server, mode, chains, PAIRS)), strict=True))

    def test_the_best_hits_of_each_species_share_a_row(self):
        server = self.serve_subjects(*self.write_tree())
        whole = [("A_15_30", "B_15_30", "C_15_30"), ("A_25_11", "B_25_12", "C_25_10")]
        partial = [("A_5_20", "B_5_20", "no_hit"), ("no_hit", "B_35_40", "C_35_40")]
        for suffix in ("", "-env"):
            self.assertEqual(self.paired(server, "paircomplete" + suffix, [A, B, C]), whole)
            self.assertEqual(self.paired(server, "pairgreedy" + suffix, [A, B, C]), whole + partial)
        letters = self.letters | {"no_hit": "-" * len(A)}
        for rows in self.fetch(server, "pairgreedy", [A, B, C], PAIRS):
            self.assertEqual([row for _, row in rows], [letters[name] for name in ids(rows)])

    def test_chains_that_are_alone_repeated_or_without_hits(self):
        server = self.serve_subjects(*self.write_tree())
        self.assertEqual(self.paired(server, "paircomplete", [A]), [])
        self.assertEqual(self.paired(server, "paircomplete", [A, B, "MK"]), [])
        self.assertEqual(self.paired(server, "pairgreedy", [A, "MK", B])[0], ("A_5_20", "no_hit", "B_5_20"))
        names = ("C_15_30", "C_25_10", "C_35_40")
        self.assertEqual(self.paired(server, "pairgreedy", [C, C]), [(name, name) for name in names])

    def test_without_a_tree_each_number_stands_for_itself(self):
        self.assertCountEqual(
            self.paired(self.serve_subjects(), "pairgreedy", [A, C]),
            [("A_3_2", "C_3_2"), ("A_3_3", "C_3_3"), ("A_15_30", "C_15_30"), ("A_40_10", "C_25_10")],
        )

    def test_a_sequence_counts_for_each_of_its_species_but_no_row_is_repeated(self):
        records = [
            ("a OX=20\1a2 OX=30\1a3 OX=40", A),
            ("b OX=20\1b2 OX=30", B),
            ("other OX=40", relative(B, 20, 1)),
        ]
        server = self.serve("-d", self.make_database(records, *self.write_tree()))
        self.assertEqual(self.paired(server, "pairgreedy", [A, B]), [("a", "b"), ("a", "other")])

    def test_lineages_pair_unless_they_end_above_a_species(self):
        lineages = {"open": "Eukaryota;Metazoa;Homo sapiens", "genus": "d__Bacteria;g__Vibrio"}
        records = [(f"{chain}_{name}", CHAINS[chain]) for chain in "AB" for name in lineages]
        table = "".join(f"{title}\t{lineages[title[2:]]}\n" for title, _ in records)
        (self.folder / "lineages.tsv").write_text(table)
        server = self.serve("-d", self.make_database(records, "--lineages", "lineages.tsv"))
        self.assertEqual(self.paired(server, "pairgreedy", [A, B]), [("A_open", "B_open")])

    def test_without_taxa_the_chains_come_alone_and_the_server_warns(self):
        server = self.serve("-d", self.write_fasta("plain.fa", [("a", A), ("b", B)]))
        self.assertEqual(self.paired(server, "pairgreedy", [A, B]), [])
        self.assertIn("no database of proteins has taxa", server.log.read_text())


class Refusals(ColabFoldCase):
    def assert_fatal(self, server, answer, status, reason):
        self.assert_refused(answer, status, reason)
        self.assertEqual(answer.json["status"], "ERROR")
        self.assertIn(answer.json["error"], server.log.read_text())

    def test_bad_requests_end_the_client(self):
        server = self.serve("--max-queries", 2)
        for answer, status, reason in (
            (submit(server, "best", [A]), 400, "mode must be one of env, all, env-nofilter, nofilter, not"),
            (submit(server, "env", [A], "pair"), 400, "mode must be one of pairgreedy"),
            (submit(server, "env", []), 400, "as FASTA"),
            (submit(server, "env", A), 400, "as FASTA"),
            (submit(server, "env", f">\n{A}"), 400, "a chain has no name"),
            (submit(server, "env", ["", A]), 400, "chain 101 has no letters"),
            (submit(server, "env", [A, "MK-LV"]), 400, "chain 102: '-' at position 3"),
            (submit(server, "env", [A, B, C]), 413, "at most 2 queries"),
            (server.ask("POST", "/ticket/msa", {"q": A}), 400, "must be a form"),
        ):
            self.assert_fatal(server, answer, status, reason)

    def test_so_do_limits_that_waiting_cannot_lift(self):
        chains = [letters for _, letters in read_fasta(QUERIES)[:1]]
        for words, status, reason in (
            (("-d", GENES), 400, "no database of proteins"),
            (("--max-stored", "1K"), 413, "the job needs more"),
            (("--max-result", "1K"), 413, "the hits take more than"),
        ):
            server = self.serve(*words)
            self.assert_fatal(server, finish(server, submit(server, "env", chains)), status, reason)

    def test_a_full_store_makes_the_client_wait_until_results_have_been_fetched(self):
        server = self.serve("--max-stored", "30K")
        first = finish(server, submit(server, "all", ["MK"])).json["id"]
        self.assertEqual(submit(server, "all", ["MK"]).json["status"], "RATELIMIT")
        self.assertEqual(server.ask("GET", f"/result/download/{first}").status, 200)
        self.assertEqual(self.fetch(server, "all", ["MK"]), [[]])

    def test_a_long_job_is_answered_in_time_and_fills_the_queue_until_it_is_cancelled(self):
        server = self.serve("--max-jobs", 1, "--threads", 1, "--device", "cpu")
        start = time.monotonic()
        state = submit(server, "env", [letters for _, letters in read_fasta(PROTEINS)] * 10).json
        self.assertLess(time.monotonic() - start, 6)
        self.assertIn(state["status"], ("PENDING", "RUNNING"))
        self.assert_fatal(server, server.ask("GET", f"/result/download/{state['id']}"), 409, "has not ended")
        answer = submit(server, "env", [A])
        self.assert_refused(answer, 429, "the queue is full")
        self.assertEqual(answer.json["status"], "RATELIMIT")
        server.ask("DELETE", f"/api/jobs/{state['id']}")
        self.assert_fatal(server, server.ask("GET", f"/ticket/{state['id']}"), 410, "cancelled")
        self.assertEqual(self.fetch(server, "env", ["MK"]), [[]])

    def test_tickets_of_the_json_api_and_unknown_ones(self):
        server = self.serve("-d", self.write_fasta("one.fa", [("a", A)]))
        theirs = server.ask("POST", "/api/jobs", f">q\n{A}\n").json["ticket"]
        for route in ("/ticket/", "/result/download/"):
            self.assert_fatal(server, server.ask("GET", route + theirs), 404, "belongs to the JSON API")
            self.assert_fatal(server, server.ask("GET", route + "0" * 32), 404, "no job has this ticket")
        ours = submit(server, "env", [A]).json["id"]
        answer = server.ask("GET", f"/api/jobs/{ours}/result", wait=60, outfmt="6 qseqid sseqid")
        self.assertEqual(answer.text, "101\ta\n")

    def test_the_token_is_the_password_of_any_user(self):
        token = "a-token-of-some-length"
        (self.folder / "token").write_text(token)
        server = self.serve("--token-file", "token")
        self.assertEqual(submit(server, "all", ["MK"]).status, 401)
        headers = {"Authorization": "Basic " + base64.b64encode(f"me:{token}".encode()).decode()}
        self.assertEqual(self.files(server, "all", ["MK"], headers)[MAIN], ">101\nMK\n\0")

    def test_options_must_name_fit_databases(self):
        for option, name, reason in (
            ("--colabfold-db", "missing", "no database is named 'missing'"),
            ("--colabfold-env", "16s", "needs a database of proteins,"),
            ("--colabfold-pairs", "proteins", "needs a database of proteins with taxa"),
        ):
            words = ("serve", "--port", 0, "-d", PROTEINS, "-d", GENES, option, name)
            self.assertIn(reason, self.run_command(STRANDLINE, *words, status=1).stderr)
