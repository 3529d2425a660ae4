"""A system's figures by topic, metric, language and type."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple, NotRequired, TypedDict

import numpy as np

from bsnlp_ner.evaluation.metrics import METRICS, OFFICIAL, Unit, count, count_spans
from bsnlp_ner.evaluation.pairing import Pairing
from bsnlp_ner.evaluation.scores import (
    Array,
    Comparison,
    Counts,
    Figures,
    Interval,
    figures,
    type_order,
)
from bsnlp_ner.evaluation.spans import same_text

Table = dict[str, dict[str, dict[str, Figures]]]  # metric, language or "all", type or "all"


class Report(TypedDict):
    overall: Table
    by_topic: dict[str, Table]
    intervals: NotRequired[dict[str, Interval]]
    against: NotRequired[dict[str, Comparison]]


class Measured(NamedTuple):
    """A report, and for each metric that adds up over documents a row of counts per document."""

    report: Report
    counts: dict[str, Array]
    notes: list[str]


def _total(counts: Iterable[Counts]) -> Counts:
    rn, rd, pn, pd = map(sum, zip(*counts, strict=True))
    return rn, rd, pn, pd


def _table(sums: Iterable[Unit], metrics: Iterable[str], official: bool) -> Table:
    cells: dict[str, dict[str, dict[str, list[Counts]]]] = {metric: {} for metric in metrics}
    for metric, _, lang, type, _, counts in sums:
        if counts[1] or counts[3]:
            for language in {"all", lang or "all"}:
                for column in ("all", type):
                    cells[metric].setdefault(language, {}).setdefault(column, []).append(counts)
    return {
        metric: {
            lang: {
                type: figures(_total(rows[lang][type]), single=official)
                for type in type_order(rows[lang])
            }
            for lang in sorted(rows, key=lambda lang: (lang != "all", lang))
        }
        for metric, rows in cells.items()
    }


def measure(pairing: Pairing, *, official: bool) -> Measured:
    pairs, notes = pairing.pairs, []
    units = [unit for unit in count(pairs, official=official) if unit.topic in pairing.topics]
    metrics = [m for m in (OFFICIAL if official else METRICS) if m != "span"]
    texts = [(key.document, answer.document) for key, answer in pairs if answer]
    if texts and all(gold and system for gold, system in texts):
        other = [g.path or g.id for g, s in texts if g and s and not same_text(g, s)]
        if other:
            notes.append(
                f"{pairing.name}: no span scores, because {len(other):,} of the texts are not the "
                f"gold's, such as {other[0]}"
            )
        else:
            units += count_spans(pairs)
            metrics = list(METRICS)
    groups: dict[tuple[str, str, str, str], list[Counts]] = defaultdict(list)
    rows: dict[str, list[tuple[float, ...]]] = defaultdict(list)
    for unit in units:
        groups[unit[:4]].append(unit.counts)
        if unit.document is not None:
            rows[unit.metric].append((unit.document, *unit.counts))
    sums = [Unit(*group, None, _total(counts)) for group, counts in groups.items()]
    by_document = {}
    for metric in metrics:
        if metric in rows:
            listed, by_document[metric] = np.array(rows[metric], float), np.zeros((len(pairs), 4))
            np.add.at(by_document[metric], listed[:, 0].astype(int), listed[:, 1:])
    topics: dict[str, list[Unit]] = {topic: [] for topic in pairing.topics}
    for unit in sums:
        topics[unit.topic].append(unit)
    report = Report(
        overall=_table(sums, metrics, official),
        by_topic={t: _table(topics[t], metrics, official) for t in sorted(topics) if t},
    )
    return Measured(report, by_document, notes)
