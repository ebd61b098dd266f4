"""--iterations on real proteins, and the network that refines their profiles."""

import re
import sys

import numpy as np
from example_case import GENES, GENOME, PROTEINS, QUERIES, ROOT, STRANDLINE, ExampleCase, read_fasta

sys.path.insert(0, str(ROOT / "tools" / "scripts"))
import train_context  # noqa: E402


class Iterations(ExampleCase):
    def pairs(self, *options):
        rows = self.search("-q", QUERIES, "-d", PROTEINS, "--outfmt", "6 qseqid sseqid", *options)
        return set(rows.splitlines())

    def test_one_round_is_the_plain_search(self):
        options = ("-q", QUERIES, "-d", PROTEINS)
        self.assertEqual(self.search(*options, "--iterations", "1"), self.search(*options))

    def test_later_rounds_keep_the_hits_and_add_some(self):
        once, thrice = self.pairs(), self.pairs("--iterations", "3")
        self.assertGreater(len(thrice), len(once))
        self.assertLessEqual(len(once - thrice), len(once) // 50)
        self.assertGreater(len(self.pairs("--iterations", "3", "--fast") & thrice), 0.97 * len(thrice))

    def test_the_limit_on_alignments_does_not_shape_the_profile(self):
        options = ("-q", QUERIES, "-d", PROTEINS, "--iterations", "3")
        rows = self.search(*options).splitlines()
        best = {tuple(row.split()[:2]): row for row in reversed(rows)}
        self.assertLess(len(best), len(rows))
        self.assertEqual(set(self.search(*options, "--max-hsps", "1").splitlines()), set(best.values()))

    def test_a_query_without_included_hits_stops_after_its_first_round(self):
        options = (
            "-q",
            self.write_fasta("q.fa", [("part", read_fasta(QUERIES)[0][1][20:100])]),
            "-d",
            PROTEINS,
        )
        plain = self.search(*options)
        self.assertEqual(self.search(*options, "--iterations", "3", "--inclusion", "1e-100"), plain)
        self.assertNotEqual(self.search(*options, "--iterations", "3"), plain)

    def test_no_queries_and_bad_options(self):
        command = (STRANDLINE, "search", "-d", GENOME, "--iterations")
        self.assertEqual(self.run_command(*command, "2", "-q", "-").stdout, "")
        self.assertIn("protein queries", self.run_command(*command, "2", "-q", GENES, status=1).stderr)
        for words in (
            ["0"],
            ["101"],
            ["2", "--inclusion", "-1"],
            ["2", "--inclusion", "inf"],
            ["2", "--gap-open", "50"],
            ["2", "--min-score", "50"],
        ):
            self.run_command(*command, *words, "-q", QUERIES, status=1)


class Context(ExampleCase):
    def setUp(self):
        super().setUp()
        self.families = self.folder / "families.a3m"
        options = ("-q", QUERIES, "-d", PROTEINS, "--iterations", "2", "--outfmt", "a3m")
        self.families.write_text(self.search(*options))

    def test_the_program_computes_what_the_script_trains(self):
        first = self.families.read_text().partition("\n#")[0] + "\n"
        (self.folder / "one.a3m").write_text(first)
        self.run_command(
            STRANDLINE, "psiblast", "-in_msa", "one.a3m", "-subject", PROTEINS, "-out_pssm", "pssm"
        )
        block = (
            (self.folder / "pssm").read_text().partition("freqRatios")[2].partition("informationContent")[0]
        )
        stored = np.array([float(f"{m}e{e}") for m, e in re.findall(r"(-?\d+),\s+10,\s+(-?\d+)", block)])
        ours = stored.reshape(-1, 28)[
            :, ["-ABCDEFGHIKLMNPQRSTVWXYZU*OJ".index(r) for r in train_context.RESIDUES]
        ]

        network = train_context.Network(np.random.default_rng(1))
        weights = np.array((ROOT / "data/context.weights").read_text().partition("\n")[2].split(), np.float32)
        for layer in network.layers:
            layer[:], weights = weights[: layer.size].reshape(layer.shape), weights[layer.size :]
        rows = train_context.rows_of(first.splitlines()[1::2])
        features = train_context.features_of(rows)
        advice = network.run(np.pad(features, ((0, train_context.FAR), (0, 0))))[-1][: len(features), :20]
        shares, own = features[:, 20:40] ** 2, 1 - 100 / (np.exp(features[:, 40:41]) + 99)
        odds = (1 - own) * (shares @ train_context.ODDS) + own * shares / train_context.USUAL
        # What is left is the usual composition, and a factor for each position.
        rest = np.log(ours / odds) - 0.3 * advice
        rest -= rest.mean(1, keepdims=True)
        self.assertLess(np.abs(rest - rest.mean(0)).max(), 0.005)
        self.assertGreater(np.abs(advice).max(), 1)

    def test_training_lowers_the_loss(self):
        random = np.random.default_rng(1)
        families = train_context.read_families(self.families, random)
        examples = [one for rows in families for one in train_context.examples_of(rows, random)] * 8
        before = train_context.Network(random).loss(examples[:8])[0]
        self.assertLess(
            train_context.train(examples, examples[:1], 3, random).loss(examples[:8])[0], before - 0.02
        )
