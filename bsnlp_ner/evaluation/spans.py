"""Span scores: every occurrence counts, and is right only with its exact limits and type."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

import numpy as np

from bsnlp_ner.document import Document, clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation.scores import (
    Array,
    Counts,
    Figures,
    Interval,
    figures,
    interval,
    resample,
    type_order,
)

Span = tuple[int, int, str]
Spans = tuple[Collection[Span], Collection[Span]]  # the gold's and the system's, in one unit


@dataclass(frozen=True)
class SpanScores:
    """Counts and figures (fractions of 1) by type and under `all`, and the interval of the F1."""

    counts: dict[str, Counts]
    interval: Interval | None = None

    @property
    def by_type(self) -> dict[str, Figures]:
        return {type: figures(counts) for type, counts in self.counts.items()}

    @property
    def f(self) -> float:
        return figures(self.counts["all"])["f"]


def _typed_counts(units: Iterable[Spans]) -> dict[str, Counts]:
    gold, found, right = Counter[str](), Counter[str](), Counter[str]()
    for ours, theirs in units:
        gold.update([span[2] for span in ours])
        found.update([span[2] for span in theirs])
        right.update([span[2] for span in set(ours).intersection(theirs)])
    return {t: (right[t], gold[t], right[t], found[t]) for t in type_order(gold | found)}


def unit_counts(units: Sequence[Spans]) -> Array:
    rows = [(len(set(gold).intersection(found)), len(gold), len(found)) for gold, found in units]
    return np.array(rows, np.float64).reshape(-1, 3)[:, [0, 1, 0, 2]]


def score_units(units: Sequence[Spans], *, bootstrap: bool) -> SpanScores:
    counts = unit_counts(units)
    return SpanScores(
        {"all": tuple(counts.sum(axis=0).tolist()), **_typed_counts(units)},
        interval(resample(counts)) if bootstrap else None,
    )


def _letters(text: str) -> str:
    return clean(text).replace(" ", "")


def same_text(gold: Document, system: Document) -> bool:
    return gold.text == system.text or _letters(gold.text) == _letters(system.text)


def _spans(document: Document, *, in_letters: bool) -> set[Span]:
    spans = {(mention.start, mention.end, mention.type) for mention in document.mentions}
    if not in_letters:
        return spans
    cuts = sorted({offset for span in spans for offset in span[:2]})
    sizes = (len(_letters(document.text[a:b])) for a, b in zip([0, *cuts], cuts, strict=False))
    letters = dict(zip(cuts, accumulate(sizes), strict=True))
    return {(letters[start], letters[end], type) for start, end, type in spans}


def _both_spans(gold: Document, system: Document | None) -> Spans:
    if system is None:
        return _spans(gold, in_letters=False), ()
    # A copy of the text with CRLF line ends has other offsets, but the same letters before a name.
    differ = gold.text != system.text
    return _spans(gold, in_letters=differ), _spans(system, in_letters=differ)


def span_counts(gold: Document, system: Document | None) -> dict[str, Counts]:
    return _typed_counts([_both_spans(gold, system)])


def _sentence_units(gold: Document, system: Document) -> list[Spans]:
    spans = _both_spans(gold, system)
    starts = [tokens[0][0] for tokens in gold.sentences if tokens][1:]
    if not starts or gold.text != system.text:
        return [spans]
    units: list[tuple[list[Span], list[Span]]] = [([], []) for _ in range(len(starts) + 1)]
    for side in (0, 1):
        for span in spans[side]:
            units[bisect_right(starts, span[0])][side].append(span)
    return list(units)


def score_spans(
    gold: Iterable[Document], system: Iterable[Document], *, bootstrap: bool = False
) -> SpanScores:
    """Score the same texts, given in the same order.

    The bootstrap draws sentences where a gold document has them, and whole documents elsewhere.
    """
    units = []
    for key, answer in zip(gold, system, strict=True):
        if not same_text(key, answer):
            raise InputError(f"{key.path or key.id}: the system tagged another text")
        units += _sentence_units(key, answer)
    return score_units(units, bootstrap=bootstrap)
