#!/usr/bin/env python3
"""Trains the network in data/context.weights, which refines each column of a profile from its neighbours.

It learns from alignments alone. Some rows of one are shown, as src/profile/columns.cpp counts them, and it
must predict the residues and gaps of the rows that are remote from all of those.

    strandline search -q proteins.fa -d subjects.sdb --iterations 3 --top 3000 --max-hsps 1 \\
        --outfmt a3m --max-pair-identity 80 -o families.a3m
    tools/scripts/train_context.py families.a3m > data/context.weights
"""

import argparse
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Codes = NDArray[np.int8]

RESIDUES = "ARNDCQEGHILKMFPSTWYV"
OTHER, DELETED, ABSENT = 20, 21, 22
FREQUENCIES = Path(__file__).parents[2] / "data" / "matrices" / "BLOSUM62.frequencies"

# As in src/profile/.
IDLE_COLUMNS, DIVERSITY_REACH, PSEUDOCOUNTS = 30, 20, 12
FEATURES, SUMMARY, NEAR, FAR, HIDDEN, OUTPUTS = 46, 10, 6, 20, 64, 22
OFFSETS = range(-NEAR, NEAR + 1)

MOST_ROWS = 120
REMOTE_IDENTITY = 0.35


class Rows(NamedTuple):
    letters: Codes  # [row, position]
    inserts: NDArray[np.bool_]  # After each position.

    def some(self, chosen: NDArray[np.bool_]) -> "Rows":
        return Rows(self.letters[chosen], self.inserts[chosen])


class Counts(NamedTuple):
    """Weights of rows, by position."""

    residues: Floats
    from_residue: Floats
    from_deletion: Floats
    insert: Floats
    remove: Floats
    total: float


class Example(NamedTuple):
    features: NDArray[np.float16]
    targets: NDArray[np.float16]  # Shares of the residues, of insertions and of deletions; their weight.


def rows_of(texts: list[str]) -> Rows:
    table = np.full(128, OTHER, np.int8)
    table[[ord(letter) for letter in RESIDUES + "-"]] = [*range(20), DELETED]
    letters, inserts = [], []
    for text in texts:
        marked = np.frombuffer((re.sub("[a-z]+", "+", text) + "-").encode(), np.uint8)
        (columns,) = np.nonzero(marked[:-1] != ord("+"))
        row = table[marked[columns]]
        (present,) = np.nonzero(row != DELETED)
        row[: present[0]] = row[present[-1] + 1 :] = ABSENT
        letters.append(row)
        inserts.append(marked[columns + 1] == ord("+"))
    return Rows(np.array(letters), np.array(inserts))


def read_families(path: Path, random: np.random.Generator) -> Iterator[Rows]:
    for block in path.read_text().split("\n#"):
        query, *hits = re.findall(r"^>.*\n(.*)", block, re.MULTILINE)
        if len(hits) < 3:
            continue
        yield rows_of([query, *(hits[i] for i in sorted(random.permutation(len(hits))[:MOST_ROWS]))])


def count(rows: Rows) -> Counts:
    seen = (rows.letters[:, :, None] == np.arange(20)).astype(np.float32)
    numbers = seen.sum(0)
    parts = 1 / np.maximum(numbers * (numbers > 0).sum(1, keepdims=True), 1)
    weights = np.einsum("rpa,pa->r", seen, parts) / (seen.sum((1, 2)) + IDLE_COLUMNS)
    following = np.pad(rows.letters[:, 1:], ((0, 0), (0, 1)), constant_values=ABSENT)
    residue = rows.letters < DELETED
    steps = (
        residue & (following != ABSENT),
        rows.letters == DELETED,
        residue & (following < DELETED) & rows.inserts,
        residue & (following == DELETED),
    )
    from_residue, from_deletion, insert, remove = (weights @ step for step in steps)
    residues = np.einsum("r,rpa->pa", weights, seen)
    return Counts(residues, from_residue, from_deletion, insert, remove, weights.sum())


def window_sums(values: Floats, reach: int) -> Floats:
    padding = np.zeros((reach + 1, *values.shape[1:]))
    sums = np.cumsum(np.concatenate([padding, values, padding[1:]]), 0)
    return np.asarray(sums[2 * reach + 1 :] - sums[: -2 * reach - 1], np.float32)


def matrix_odds() -> tuple[Floats, Floats]:
    pairs = np.zeros((20, 20), np.float32)
    for a, line in enumerate(line for line in FREQUENCIES.read_text().splitlines() if line[0] != "#"):
        pairs[a, : a + 1] = pairs[: a + 1, a] = line.split()
    return pairs / np.outer(pairs.sum(0), pairs.sum(0)), pairs.sum(0)


ODDS, USUAL = matrix_odds()


def features_of(rows: Rows) -> Floats:
    """The first 20 are the log-odds that the network corrects."""
    counts = count(rows)
    present = counts.residues.sum(1)
    shares = counts.residues / np.maximum(present, 1e-9)[:, None]
    entropy = -(shares * np.log(np.maximum(shares, 1e-9))).sum(1)
    ones = np.ones_like(entropy)
    diversity = window_sums(np.exp(entropy), DIVERSITY_REACH) / window_sums(ones, DIVERSITY_REACH)
    pseudo = 1 / (1 + (diversity[:, None] - 1) / PSEUDOCOUNTS)
    odds = np.where(present[:, None] > 0, pseudo * (shares @ ODDS) + (1 - pseudo) * shares / USUAL, 1)
    going_on = np.maximum(counts.from_residue + counts.from_deletion, 1e-9)
    steps = [np.sqrt(step / going_on) for step in (counts.insert, counts.remove, counts.from_deletion)]
    columns = [np.log(odds), np.sqrt(shares), np.log(diversity), entropy, *steps, ones]
    return np.column_stack(columns).astype(np.float32)


def targets_of(rows: Rows) -> Floats:
    counts = count(rows)
    # One remote row tells less than many.
    trust = len(rows.letters) / (len(rows.letters) + 3) / counts.total
    return np.column_stack([counts.residues, counts.insert, counts.remove, counts.from_residue]) * trust


def examples_of(rows: Rows, random: np.random.Generator) -> Iterator[Example]:
    seen = (rows.letters[:, :, None] == np.arange(20)).astype(np.float32)
    flat, present = seen.reshape(len(seen), -1), seen.sum(2)
    identity = (flat @ flat.T) / np.maximum(present @ present.T, 1)
    # Those shown are the query alone, its close relatives, the best hits, or any.
    for shown in (
        identity[0] > 1,
        identity[0] > random.uniform(0.3, 0.6),
        np.arange(len(seen)) < random.uniform(0.2, 0.9) * len(seen),
        random.random(len(seen)) < random.uniform(0.05, 0.8),
    ):
        shown[0] = True
        remote = identity[shown].max(0) < REMOTE_IDENTITY
        if remote.any():
            features, targets = features_of(rows.some(shown)), targets_of(rows.some(remote))
            yield Example(features.astype(np.float16), targets.astype(np.float16))


class Network:
    """Each layer is a matrix whose last row is its bias."""

    def __init__(self, random: np.random.Generator) -> None:
        shapes = ((FEATURES, SUMMARY), (FEATURES + (2 * NEAR + 2) * SUMMARY, HIDDEN), (HIDDEN, OUTPUTS))
        self.layers = [(random.normal(size=(n + 1, m)) / n**0.5).astype(np.float32) for n, m in shapes]
        self.layers[2] *= 0.1
        self.layers[2][-1, 20:] = -4

    def run(self, features: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Returns the summaries, and the inputs of the second layer, its values and those of the third."""
        first, second, third = self.layers
        summary = np.maximum(features @ first[:-1] + first[-1], 0) * features[:, -1:]
        around = window_sums(summary, FAR) / (2 * FAR + 1)
        inputs = np.hstack([features, *(np.roll(summary, -offset, 0) for offset in OFFSETS), around])
        hidden = np.maximum(inputs @ second[:-1] + second[-1], 0)
        return summary, inputs, hidden, hidden @ third[:-1] + third[-1]

    def loss(self, examples: list[Example]) -> tuple[float, list[Floats]]:
        """In nats for each residue, less those of the usual composition; and its gradients."""
        between = np.zeros((FAR, FEATURES + OUTPUTS + 1), np.float16)
        joined = np.concatenate([part for example in examples for part in (np.hstack(example), between)])
        features, targets = np.hsplit(joined.astype(np.float32), [FEATURES])
        _, second, third = self.layers
        summary, inputs, hidden, outputs = self.run(features)
        residues = np.exp(outputs[:, :20] + features[:, :20]) * USUAL
        residues /= residues.sum(1, keepdims=True)
        gaps = 1 / (1 + np.exp(-outputs[:, 20:]))

        weights = targets[:, :20].sum(1, keepdims=True)
        loss = -(targets[:, :20] * np.log(residues / USUAL)).sum() / weights.sum()
        by_outputs = (
            np.hstack([residues * weights, gaps * targets[:, -1:]]) - targets[:, :-1]
        ) / weights.sum()
        by_hidden = (by_outputs @ third[:-1].T) * (hidden > 0)
        *by_near, by_around = np.hsplit(by_hidden @ second[FEATURES:-1].T, 2 * NEAR + 2)
        by_summary = window_sums(by_around, FAR) / (2 * FAR + 1)
        for offset, part in zip(OFFSETS, by_near, strict=True):
            by_summary += np.roll(part, offset, 0)
        by_summary *= summary > 0
        pairs = ((features, by_summary), (inputs, by_hidden), (hidden, by_outputs))
        return loss, [np.vstack([given.T @ by, by.sum(0)]) for given, by in pairs]


def train(
    examples: list[Example], held_out: list[Example], epochs: int, random: np.random.Generator
) -> Network:
    """By Adam (Kingma and Ba 2015), at a rate that falls to 0."""
    at_once, rate, decay = 8, 0.004, 0.02
    network = Network(random)
    moments = [(np.zeros_like(layer), np.zeros_like(layer)) for layer in network.layers]
    steps, step = epochs * (len(examples) // at_once), 0
    for epoch in range(epochs):
        order = random.permutation(len(examples))
        for batch in order[: len(order) // at_once * at_once].reshape(-1, at_once):
            step += 1
            _, gradients = network.loss([examples[i] for i in batch])
            for layer, gradient, (mean, square) in zip(network.layers, gradients, moments, strict=True):
                mean += 0.1 * (gradient - mean)
                square += 0.01 * (gradient**2 - square)
                change = mean / (1 - 0.9**step) / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
                layer -= rate * (1 - step / steps) * (change + decay * layer)
        print(f"epoch {epoch + 1}: held-out loss {network.loss(held_out)[0]:.4f}", file=sys.stderr)
    return network


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("alignments", type=Path)
    parser.add_argument("--epochs", type=int, default=8)
    arguments = parser.parse_args()
    random = np.random.default_rng(1)
    examples = [
        one for rows in read_families(arguments.alignments, random) for one in examples_of(rows, random)
    ]
    held_out = len(examples) // 20 + 1
    print(f"{len(examples)} examples", file=sys.stderr)
    network = train(examples[held_out:], examples[:held_out], arguments.epochs, random)
    print("# Written by tools/scripts/train_context.py. Three layers: a line for each input, then the bias.")
    for layer in network.layers:
        np.savetxt(sys.stdout, layer, "%.3f")


if __name__ == "__main__":
    main()
