"""Counts to precision, recall and F1, and how far those may be trusted."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, TypedDict

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.document import CATEGORIES

# Recall's numerator and denominator, then precision's.
Counts = tuple[float, float, float, float]
Array = NDArray[np.float64]

SAMPLES = 250
CENTRAL = 90  # per cent of the samples


class Figures(TypedDict):
    p: float
    r: float
    f: float


class Interval(TypedDict):
    low: float
    high: float


class Comparison(TypedDict):
    """Two systems' F1. `difference` is the interval of ours less the other's, on equal samples."""

    f: float
    interval: Interval
    other: float
    significant: bool
    difference: Interval


def type_order(types: Iterable[str]) -> list[str]:
    first = ("all", *CATEGORIES["2021"], "MISC")
    return sorted(types, key=lambda type: (first.index(type) if type in first else 99, type))


def _ratio(above: NDArray[Any], below: NDArray[Any]) -> NDArray[Any]:
    quotient: NDArray[Any] = np.divide(above, below, out=np.zeros_like(above), where=below != 0)
    return quotient


def rates(
    counts: Array, *, single: bool = False
) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Precision, recall and F1 for each row of counts."""
    recall, precision = _ratio(counts[:, ::2], counts[:, 1::2]).T.astype(
        np.float32 if single else float
    )
    return precision, recall, _ratio(2 * precision * recall, precision + recall)


def _rounded(value: Any) -> float:
    return float(Decimal(float(value)).quantize(Decimal("0.00001"), ROUND_HALF_UP))


def figures(counts: Iterable[float], *, single: bool = False) -> Figures:
    """Five decimals, ties up. The organisers' evaluator works in `single` precision."""
    p, r, f = rates(np.array([list(counts)], float), single=single)
    return Figures(p=_rounded(p[0]), r=_rounded(r[0]), f=_rounded(f[0]))


def resample(counts: Array) -> Array:
    """F1 in each bootstrap sample of the units, which are the rows of `counts`.

    The seed is fixed, so that systems with the same units are scored on the same samples.
    """
    units = len(counts)
    generator = np.random.default_rng(2003)
    sums = [
        np.bincount(generator.integers(units or 1, size=units), minlength=units) @ counts
        for _ in range(SAMPLES)
    ]
    return rates(np.array(sums))[2]


def interval(samples: Array) -> Interval:
    low, high = np.percentile(samples, [50 - CENTRAL / 2, 50 + CENTRAL / 2])
    return Interval(low=_rounded(low), high=_rounded(high))


def compare(ours: Array, other: Array) -> Comparison:
    """The CoNLL-2003 test: the other system differs if its F1 is outside our central interval."""
    samples = resample(ours)
    central, other_f = interval(samples), figures(other.sum(axis=0))["f"]
    f = figures(ours.sum(axis=0))["f"]
    return Comparison(
        f=f,
        interval=central,
        other=other_f,
        significant=other_f != f and not central["low"] <= other_f <= central["high"],
        difference=interval(samples - resample(other)),
    )
