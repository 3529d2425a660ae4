"""Fitting the weights. Examples give base forms only, so genders, cases and roles are latent."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.normalizer.features import SHARED, SLOTS, STEPS, number
from bsnlp_ner.normalizer.grammar import ADJECTIVE
from bsnlp_ner.normalizer.lattice import Floats, Lattice, Phrase, exponent, step_potentials
from bsnlp_ner.normalizer.readings import Reader

Weights = NDArray[np.float32]

BATCH = 128
EPOCHS = 5
SMALL = 0.003  # a gradient
SHARED_RATE = 0.2
RATE = 0.1
DAMPING = 3.0  # AdaGrad's first sum of squares: keeps a feature seen once from a full step


class Lesson(NamedTuple):
    phrase: Phrase
    bases: Sequence[str]  # folded, one for each word
    weight: float
    case: str
    plural: bool | None


class Batch(NamedTuple):
    code: str
    lattice: Lattice
    right: NDArray[np.bool_]  # for each reading
    weights: Floats  # for each name


def batches(code: str, lessons: Sequence[Lesson], reader: Reader, size: int = BATCH) -> list[Batch]:
    shuffled = Random(0).sample(lessons, len(lessons))
    rule_cases = np.array([number(rule.case) for rule in reader.rules])
    rule_plural = np.array(["plural" in rule.gender for rule in reader.rules])
    result = []
    for start in range(0, len(shuffled), size):
        part = sorted(shuffled[start : start + size], key=lambda lesson: -len(lesson.bases))
        lattice = Lattice([lesson.phrase for lesson in part], reader)
        wanted = [base for lesson in part for base in lesson.bases]
        right = np.array(
            [
                b == base
                for word, base in zip(lattice.words, wanted, strict=True)
                for b in word.bases
            ]
        )[lattice.candidate]
        cases = np.array([number(lesson.case) for lesson in part])[lattice.name]
        plural = np.array([-1 if each.plural is None else each.plural for each in part])[
            lattice.name
        ]
        fits = ((cases == 0) | (cases == rule_cases[lattice.rule])) & (
            plural != ~rule_plural[lattice.rule]
        )
        right &= fits | (lattice.role < ADJECTIVE)
        # A base that no path gives, often a slip in the corpus, teaches nothing.
        paths = lattice.marginals(
            right.astype(float), step_potentials(np.zeros(STEPS.shape, np.float32))
        )
        weights = np.array([lesson.weight for lesson in part])
        result.append(Batch(code, lattice, right, weights * (np.bincount(lattice.name, paths) > 0)))
    return result


class _Table:
    """Weights that learn by AdaGrad."""

    def __init__(self, start: Weights) -> None:
        self.weights = start.copy()
        self._squares = np.full(SLOTS, DAMPING, np.float32)

    def step(self, slots: NDArray[np.intp], gradient: Floats, rate: float) -> None:
        self._squares[slots] += gradient**2
        self.weights[slots] += rate * gradient / np.sqrt(self._squares[slots])


def fit(
    work: Sequence[Batch],
    start: Mapping[str, Weights],
) -> dict[str, Weights]:
    """Each language's weights: its own, from `start` on, plus those that all learn together."""
    own = {code: _Table(weights) for code, weights in start.items()}
    shared = _Table(np.zeros(SLOTS, np.float32))
    scratch = np.zeros(SLOTS)
    random, generator = Random(0), np.random.default_rng(0)
    total = {code: np.zeros(SLOTS, np.float32) for code in own}
    for epoch in range(1, EPOCHS + 1):
        for code, lattice, right, weights in random.sample(work, len(work)):
            table, slots = own[code], lattice.slots()
            terms = table.weights.take(slots)
            terms[:, : len(SHARED)] += shared.weights.take(slots[:, : len(SHARED)])
            potentials = exponent(terms.sum(axis=1))
            steps = step_potentials(table.weights[STEPS] + shared.weights[STEPS])
            counts = np.zeros_like(steps)
            gradient = lattice.marginals(potentials * right, steps, counts, weights)
            gradient += lattice.marginals(potentials, steps, counts, -weights)
            # Most gradients are tiny. Rounding them at random saves time, without bias.
            size = np.abs(gradient)
            active = size > SMALL * generator.random(len(size))
            gradient = np.sign(gradient) * np.maximum(size, SMALL)
            for learner, width, rate in (
                (table, slots.shape[1], RATE),
                (shared, len(SHARED), SHARED_RATE),
            ):
                where = np.concatenate([slots[active, :width].ravel(), STEPS.ravel()])
                np.add.at(
                    scratch,
                    where,
                    np.concatenate([gradient[active].repeat(width), counts.repeat(2)]),
                )
                learner.step(where, scratch[where], rate)
                scratch[where] = 0
        for code, table in own.items():
            total[code] += epoch * (table.weights + shared.weights)
    # The mean over the epochs, with more of the later ones, depends less on the last batches.
    return {
        code: weights / np.float32(EPOCHS * (EPOCHS + 1) / 2) for code, weights in total.items()
    }
