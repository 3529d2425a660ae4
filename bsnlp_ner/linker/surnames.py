"""Whom a surname means in a document that does not say, by the rest of the collection."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from math import sqrt

from bsnlp_ner.linker.candidates import Pairs
from bsnlp_ner.linker.clusters import Cluster, Clusters
from bsnlp_ner.linker.context import neighbours, profiles
from bsnlp_ner.linker.lexicon import USERS
from bsnlp_ner.linker.persons import FIRST_NAME, person_fit, same_stem
from bsnlp_ner.linker.senses import Votes
from bsnlp_ner.linker.similarity import word_similarity
from bsnlp_ner.linker.units import Unit

_RIVALS = 4
_SPELT = 3  # how much likelier a rival is who has this very form of the surname
_STRANGER = 0.1  # the score of a rival with none of its company near


def borrow(
    units: Sequence[Unit],
    pairs: Pairs,
    votes: Votes,
    clusters: Clusters,
    rows: Sequence[list[Unit]],
) -> dict[Unit, Unit]:
    """The likeliest full name for each unit that is only part of one.

    A surname does not join that cluster, or it would chain Donald Trump to Melania.
    """
    options = _options(pairs, votes, clusters)
    _add_homelands(units, options, clusters)
    rivals = {
        short: sorted(found, key=lambda long: (-found[long] - long.count, long.units[0].number))[
            :_RIVALS
        ]
        for short, found in options.items()
    }
    _choose(rivals, clusters, rows)
    best = {unit: longs[0].units[0] for short, longs in rivals.items() for unit in short.units}
    borrowed = {}
    for unit in sorted(best, key=lambda unit: unit.number):
        long = best.get(best[unit], best[unit])  # `Trump` to `D. Trump` to `Donald Trump`
        if clusters[unit].stored:  # yesterday's lone `Trump` hands its ID to today's full name
            clusters.join(unit, long)
        else:
            borrowed[unit] = long
    return borrowed


def _options(pairs: Pairs, votes: Votes, clusters: Clusters) -> dict[Cluster, Counter[Cluster]]:
    options: dict[Cluster, Counter[Cluster]] = defaultdict(Counter)
    for short, longs in votes.items():
        mostly = (
            short.phrase.generic and not short.known.entity and 2 * longs.total() >= short.count
        )
        for long, count in longs.items() if short.partial or mostly else ():
            options[clusters[short]][clusters[long]] += 2 * count
    for a, b in pairs:
        if a.partial != b.partial:
            short, long = (a, b) if a.partial else (b, a)
            if person_fit(short, long) > FIRST_NAME and _same_surname(short, long):
                options[clusters[short]][clusters[long]] += 0
    return {short: found for short, found in options.items() if _is_open(short)}


def _same_surname(short: Unit, long: Unit) -> bool:
    """With no document to tie them, only transcription excuses a difference: Kurz, Gurzu."""
    a, b = short.phrase.words[-1], long.phrase.words[-1]
    if a.stem == b.stem or (short.lang == long.lang and same_stem(a, b)):
        return True
    transcribed = bool(a.foreign) != bool(b.foreign) and len(a.plain) > 4
    return word_similarity(a, b) >= (0.87 if transcribed else 0.95)


def _is_open(cluster: Cluster) -> bool:
    if cluster.given or cluster.known.rank >= USERS:
        return False
    return all(unit.partial or unit.phrase.generic for unit in cluster.units)


def _add_homelands(
    units: Sequence[Unit], options: dict[Cluster, Counter[Cluster]], clusters: Clusters
) -> None:
    """A name that is nobody's may be that of a place's people: `Skotové`, `Skotsko`."""
    places: dict[tuple[str, str], Unit] = {}
    for unit in units:
        if unit.type == "LOC" and len(unit.phrase.words) == 1:
            root = unit.phrase.key.rstrip("'")
            places.setdefault((unit.lang, root), unit)
            places.setdefault((unit.lang, root[:-1]), unit)
    for unit in units:
        if unit.partial and unit.phrase.words[0].roots:
            cluster = clusters[unit]
            if cluster not in options and not cluster.known.entity and _is_open(cluster):
                for root in unit.phrase.words[0].roots:
                    if place := places.get((unit.lang, root)):
                        options[cluster] = Counter([clusters[place]])
                        break


def _choose(
    rivals: dict[Cluster, list[Cluster]], clusters: Clusters, rows: Sequence[list[Unit]]
) -> None:
    """In each document, puts for a surname the rival whose usual company is there."""
    contested = {
        short: longs for short, longs in rivals.items() if len(longs) > 1 and not short.stored
    }
    company = profiles({long for longs in contested.values() for long in longs}, clusters, rows)
    surnames = {
        long: {(unit.lang, unit.phrase.words[-1].text) for unit in long.units if unit.phrase.words}
        for long in company
    }
    watched = {unit: longs for short, longs in contested.items() for unit in short.units}

    def score(unit: Unit, long: Cluster, near: Iterable[Cluster]) -> float:
        familiar = _STRANGER + sum([company[long].get(other, 0) for other in near])
        spelt = (unit.lang, unit.phrase.words[-1].text) in surnames[long]  # Clintonová, Clinton
        return familiar * sqrt(long.count) * (_SPELT if spelt else 1)

    for row in rows if watched else ():
        if watched.keys().isdisjoint(row):
            continue
        chosen: dict[Unit, Unit] = {}
        for place, unit in enumerate(row):
            if unit in watched and unit not in chosen:
                near = dict.fromkeys([clusters[other] for other in neighbours(row, place)])
                scores = [score(unit, long, near) for long in watched[unit]]
                chosen[unit] = watched[unit][scores.index(max(scores))].units[0]
        row[:] = map(chosen.get, row, row, strict=True)
