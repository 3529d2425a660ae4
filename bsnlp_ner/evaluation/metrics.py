"""The shared task's metrics, as counts that add up over documents and types."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from math import comb, log2
from typing import NamedTuple

from bsnlp_ner.evaluation.pairing import Pair
from bsnlp_ner.evaluation.scores import Counts
from bsnlp_ner.evaluation.spans import span_counts
from bsnlp_ner.formats.response import Line

OFFICIAL = (
    "relaxed_partial",
    "relaxed_exact",
    "strict",
    "normalization",
    "link_document",
    "link_language",
    "link_cross",
)
METRICS = (*OFFICIAL[:3], "span", OFFICIAL[3], "normalization_2017", *OFFICIAL[4:])

Place = tuple[str, int, str]  # a mention: language, document, form


class Unit(NamedTuple):
    """One metric's counts for one type. `document` is None for linking across documents."""

    metric: str
    topic: str
    lang: str
    type: str
    document: int | None
    counts: Counts


class _Side:
    """One side's lines of one type in one document."""

    __slots__ = ("bases", "entities", "forms")

    def __init__(self) -> None:
        self.forms: set[str] = set()
        self.bases: dict[str, str] = {}
        self.entities: dict[str, set[str]] = defaultdict(set)


def _by_type(lines: Iterable[Line], document: int) -> dict[str, _Side]:
    sides: dict[str, _Side] = defaultdict(_Side)
    for form, base, type, entity in lines:
        side, form, base = sides[type], form.lower(), base.lower()
        side.forms.add(form)
        # A line without an ID is linked to nothing. No real ID holds a tab.
        side.entities[entity or f"{document}\t{form}"].add(form)
        if base != form:
            side.bases[form] = base
    return sides


def _overlapping(forms: set[str], others: set[str]) -> set[str]:
    if forms <= others:
        return forms
    tokens = set(" ".join(others).split(" ")) if others else set()
    return {form for form in forms if not tokens.isdisjoint(form.split(" "))}


def _document_counts(gold: _Side, system: _Side) -> Iterator[tuple[str, Counts]]:
    both = gold.forms & system.forms
    entities = gold.entities.values()
    touched = _overlapping(gold.forms, system.forms)
    yield (
        "relaxed_partial",
        (
            sum(not touched.isdisjoint(forms) for forms in entities),
            len(entities),
            len(_overlapping(system.forms, gold.forms)),
            len(system.forms),
        ),
    )
    found = sum(not both.isdisjoint(forms) for forms in entities)
    yield "relaxed_exact", (found, len(entities), found, found + len(system.forms) - len(both))
    yield "strict", (len(both), len(gold.forms), len(both), len(system.forms))
    right = len(gold.bases.items() & system.bases.items())
    yield "normalization", (right, len(gold.bases), right, len(system.bases))
    yield (
        "normalization_2017",
        (right, len(both.intersection(gold.bases)), right, len(both.intersection(system.bases))),
    )
    yield (
        "link_document",
        (*_lea(gold.entities, system.entities), *_lea(system.entities, gold.entities)),
    )


def _owners[Item: Hashable](
    entities: Mapping[str, Collection[Item]],
) -> dict[Item, tuple[str, ...]]:
    owners: dict[Item, tuple[str, ...]] = {}
    for entity, mentions in entities.items():
        for mention in mentions:
            owners[mention] = (*owners.get(mention, ()), entity)
    return owners


def _links(owners: Iterable[tuple[str, ...]], *, once: bool = True) -> int:
    """The pairs among some mentions that share an entity of the other side, given their entities.

    Unless `once`, a pair counts again for each further entity that it shares.
    """
    groups = Counter(owners)
    sizes: dict[str, int] = defaultdict(int)
    for entities, count in groups.items():
        for entity in entities:
            sizes[entity] += count
    links = sum(comb(size, 2) for size in sizes.values())
    if once:
        several = [(set(entities), count) for entities, count in groups.items() if entities[1:]]
        links -= sum((len(entities) - 1) * comb(count, 2) for entities, count in several)
        for (first, m), (second, n) in combinations(several, 2):
            links -= max(len(first & second) - 1, 0) * m * n
    return links


def _lea[Item: Hashable](
    ours: Mapping[str, set[Item]], theirs: Mapping[str, set[Item]]
) -> tuple[float, float]:
    """LEA's numerator and denominator over our entities."""
    linked = [mentions for mentions in ours.values() if len(mentions) > 1]
    owners = _owners(theirs) if linked else {}
    found = total = 0.0
    for mentions in linked:
        weight = log2(len(mentions))
        found += weight * _links(owners.get(m, ()) for m in mentions) / comb(len(mentions), 2)
        total += weight
    return found, total


def _lea_across(
    ours: Mapping[str, set[Place]], theirs: Mapping[str, set[Place]], once: bool
) -> tuple[float, float]:
    """As `_lea`, where only mentions in different languages make a link."""
    owners = _owners(theirs)
    found = total = 0.0
    for mentions in ours.values():
        languages = defaultdict(list)
        for mention in mentions:
            languages[mention[0]].append(owners.get(mention, ()))
        if len(languages) > 1:
            parts = languages.values()
            links = comb(len(mentions), 2) - sum(comb(len(part), 2) for part in parts)
            kept = _links((entities for part in parts for entities in part), once=once)
            kept -= sum(_links(part, once=once) for part in parts)
            found += log2(len(mentions)) * kept / links
            total += log2(len(mentions))
    return found, total


def count(pairs: Sequence[Pair], *, official: bool) -> Iterator[Unit]:
    Entities = dict[str, set[Place]]
    linked: dict[tuple[str, str, str], tuple[Entities, Entities]] = defaultdict(
        lambda: (defaultdict(set), defaultdict(set))
    )
    for number, (key, answer) in enumerate(pairs):
        gold, system = _by_type(key.lines, number), _by_type(answer.lines if answer else (), number)
        for type in sorted(gold.keys() | system.keys()):
            sides = gold[type], system[type]
            for side, entities in zip(sides, linked[key.topic, type, key.lang], strict=True):
                for entity, forms in side.entities.items():
                    entities[entity].update([(key.lang, number, form) for form in forms])
            if answer or not official:
                for metric, counts in _document_counts(*sides):
                    if not official or metric in OFFICIAL:
                        yield Unit(metric, key.topic, key.lang, type, number, counts)
    across: dict[tuple[str, str], tuple[Entities, Entities]] = defaultdict(
        lambda: (defaultdict(set), defaultdict(set))
    )
    for (topic, type, lang), (ours, theirs) in linked.items():
        yield Unit(
            "link_language", topic, lang, type, None, _lea(ours, theirs) + _lea(theirs, ours)
        )
        for part, whole in zip((ours, theirs), across[topic, type], strict=True):
            for entity, mentions in part.items():
                whole[entity] |= mentions
    for (topic, type), (ours, theirs) in across.items():
        counts = _lea_across(ours, theirs, not official) + _lea_across(theirs, ours, not official)
        yield Unit("link_cross", topic, "", type, None, counts)


def count_spans(pairs: Sequence[Pair]) -> Iterator[Unit]:
    for number, (key, answer) in enumerate(pairs):
        if key.document is not None:
            for type, counts in span_counts(
                key.document, answer.document if answer else None
            ).items():
                yield Unit("span", key.topic, key.lang, type, number, counts)
