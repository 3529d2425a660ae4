"""The bridge to sklearn-crfsuite: examples in, arrays out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from bsnlp_ner.progress import steps
from bsnlp_ner.tagger.crf import Crf, labels_for
from bsnlp_ner.tagger.examples import Examples
from bsnlp_ner.tagger.features import BIAS
from bsnlp_ner.tagger.hashing import Flags, Floats, Index, Keys

_MOST_DENSE = 3_000_000  # weights, beyond which that takes long and gains little
_NEVER = -50.0  # the score of a label that no example has


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """The `[tagger]` table of a config."""

    seed: int = 0
    iterations: int = 50  # more fit the training topics better, and new ones worse
    c1: float = 0.1
    c2: float = 0.5
    min_count: int = 2
    without: Sequence[str] = ()  # families of features


@dataclass(frozen=True, slots=True)
class Fitted:
    estimator: Any
    keys: Keys
    crf: Crf
    seen: Flags  # which labels the examples had
    prior_weights: Floats  # the other model's label × ours


def sequences(examples: Sequence[Examples], keys: Keys) -> Iterator[list[Any]]:
    """In crfsuite's terms. A feature's name is its row among the weights; the prior's follow."""
    index = Index(keys)
    names = np.array([b"%d" % row for row in range(len(keys) + 1)], object)
    for part in examples:
        rows = index(part.keys)
        for start, end in _bounds(part):
            tokens = [names[row[row > 0]].tolist() for row in rows[start:end]]
            if part.prior is None:
                yield tokens
                continue
            scores = [b"%d" % (len(names) + label) for label in range(part.prior.shape[1])]
            yield [
                dict.fromkeys(token, 1.0) | dict(zip(scores, values, strict=True))
                for token, values in zip(tokens, part.prior[start:end].tolist(), strict=True)
            ]


def _bounds(part: Examples) -> Iterator[tuple[int, int]]:
    return pairwise([*part.first.nonzero()[0].tolist(), len(part.first)])


def fit(
    examples: Sequence[Examples], types: Sequence[str], settings: Settings, dense: bool = False
) -> Fitted:
    """With `dense`, a feature of a small corpus also speaks against labels that it never had."""
    import pycrfsuite
    from sklearn_crfsuite import CRF

    every = np.concatenate([part.keys.ravel() for part in examples])
    keys, counts = np.unique(every, return_counts=True)
    keys = keys[(counts >= settings.min_count) & (keys > 0)]
    labels = labels_for(types)
    with steps("Fitting the CRF", settings.iterations) as step:

        class Trainer(pycrfsuite.Trainer):  # type: ignore[misc]
            def message(self, message: str) -> None:
                if message.startswith("***** Iteration"):
                    step()

        estimator = CRF(
            c1=settings.c1,
            c2=settings.c2,
            max_iterations=settings.iterations,
            all_possible_transitions=True,
            all_possible_states=dense and len(keys) * len(labels) <= _MOST_DENSE,
            trainer_cls=Trainer,
        )
        # crfsuite's own names for the labels are numbers, since a user's may hold any character.
        estimator.fit(
            sequences(examples, keys),
            (map(str, p.labels[start:end].tolist()) for p in examples for start, end in _bounds(p)),
        )
    priors = max((part.prior.shape[1] for part in examples if part.prior is not None), default=0)
    weights = np.zeros((1 + len(keys) + priors, len(labels)), np.float32)
    for (row, label), weight in estimator.state_features_.items():
        weights[int(row), int(label)] = weight
    transitions = np.zeros((len(labels), len(labels)), np.float32)
    for (source, target), weight in estimator.transition_features_.items():
        transitions[int(source), int(target)] = weight
    own, prior = np.split(weights, [1 + len(keys)])
    used = own[1:].any(1)
    crf = Crf(tuple(types), keys[used], own[np.append(True, used)], transitions)
    absent = np.full(len(labels), _NEVER, np.float32)
    absent[list(map(int, estimator.classes_))] = 0
    return Fitted(estimator, keys, leaning(crf, absent), absent == 0, prior)


def blend(types: Sequence[str], parts: Sequence[tuple[Crf, Floats]], transitions: Floats) -> Crf:
    """A CRF that sums each part's scores times its matrix (its label × ours)."""
    keys = np.unique(np.concatenate([crf.keys for crf, _ in parts]))
    weights = np.zeros((1 + len(keys), len(transitions)), np.float32)
    for crf, matrix in parts:
        weights[1 + keys.searchsorted(crf.keys)] += crf.weights[1:] @ matrix
    return Crf(tuple(types), keys, weights, transitions)


def leaning(crf: Crf, scores: Floats, keys: Keys = BIAS) -> Crf:
    """The CRF with `scores` added to the weights of some features or, by default, everywhere."""
    weights = np.array([np.zeros_like(scores), *[scores] * len(keys)])
    same = np.eye(len(scores), dtype=np.float32)
    bias = Crf(crf.types, keys, weights, crf.transitions)
    return blend(crf.types, [(crf, same), (bias, same)], crf.transitions)
