"""Across documents and languages: the evidence that joins units, the surest first."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from bsnlp_ner.linker.candidates import candidates
from bsnlp_ner.linker.clusters import Cluster, Clusters, conflict
from bsnlp_ner.linker.lexicon import SURE, USERS
from bsnlp_ner.linker.senses import person_fit
from bsnlp_ner.linker.similarity import similarity
from bsnlp_ner.linker.units import Unit

Votes = Mapping[Unit, Counter[Unit]]  # short name, long name, documents in which it stands for it
Pairs = set[tuple[Unit, Unit]]
LOG = None


def merge(units: Sequence[Unit], votes: Votes, rows: list[list[Unit]]) -> dict[Unit, Cluster]:
    """The entity of each unit."""
    clusters = Clusters(units)
    _join_labelled(units, clusters)
    pairs = candidates(_join_equal(units, clusters))
    _join_similar(pairs, clusters)
    _join_short_forms(votes, clusters)
    _join_initials(units, clusters)
    defaults = _defaults(pairs, votes, clusters)
    for short, long in list(defaults.items()):
        if clusters[short].stored:  # yesterday's lone `Trump` hands its ID to today's full name
            clusters.join(short, long)
            del defaults[short]
    # A surname that nothing in the collection explains is whoever the lexicon says.
    borrowed = {clusters[short]: long for short, long in defaults.items()}
    _join_known([unit for unit in units if clusters[unit] not in borrowed], clusters)
    found = {}
    for unit in units:
        long = unit
        for _ in range(2):  # `Trump` to `D. Trump` to `Donald Trump`
            long = borrowed.get(clusters[long], long)
        found[unit] = clusters[long]
    return found


def _join_labelled(units: Sequence[Unit], clusters: Clusters) -> None:
    first: dict[str, Unit] = {}
    for unit in units:
        if id := unit.given or unit.stored:
            clusters.join(first.setdefault(id, unit), unit, sure=True)
    _join_known([unit for unit in units if not unit.partial], clusters)


def _join_known(units: Sequence[Unit], clusters: Clusters) -> None:
    first: dict[str, Unit] = {}
    for unit in units:
        if unit.known.entity:
            clusters.join(
                first.setdefault(unit.known.entity, unit), unit, proven=unit.known.rank >= SURE
            )


def _join_equal(units: Sequence[Unit], clusters: Clusters) -> list[Unit]:
    """Joins units with one key or spelling. Returns one of each, to stand for the rest."""
    keys: dict[tuple[str, str], Unit] = {}
    spellings: dict[tuple[str, str], Unit] = {}
    heads = []
    for unit in units:
        phrase = unit.phrase
        by_spelling = spellings.setdefault((unit.kind, phrase.spelling), unit)
        by_key = keys.setdefault((unit.kind, phrase.key), unit)
        repeats = clusters.join(by_spelling, unit) and by_spelling is not unit
        repeats &= clusters.join(by_key, unit) and by_key is not unit
        if phrase.words and not phrase.acronym and not repeats:
            heads.append(unit)
    return heads


def _join_similar(pairs: Pairs, clusters: Clusters) -> None:
    scored = [
        (-score, a.number, b.number, a, b)
        for a, b in pairs
        if clusters[a] is not clusters[b]
        and a.partial == b.partial
        and (score := similarity(a, b)) >= 0.7
    ]
    for score, _, _, a, b in sorted(scored):
        one, other = clusters[a], clusters[b]
        if one is other or conflict(one, other):
            continue
        apart = one.languages.isdisjoint(other.languages)
        if LOG is not None:
            LOG.append((a, b, -score, apart, one.count, other.count, one.known, other.known))
        if -score >= (0.86 if apart else 0.93):
            clusters.join(a, b)


def _join_short_forms(votes: Votes, clusters: Clusters) -> None:
    """An acronym or a short form joins the long name that it mostly stands for."""
    for short in sorted(votes, key=lambda unit: unit.number):
        if short.partial or short.phrase.generic or short.known.people:
            continue
        longs = sorted(votes[short], key=lambda long: (-votes[short][long], long.number))
        for long in longs:
            if long is longs[0] or short.phrase.acronym and similarity(long, longs[0]) >= 0.4:
                clusters.join(short, long, proven=True)


def _join_initials(units: Sequence[Unit], clusters: Clusters) -> None:
    """An acronym that no document explains joins the commonest name that has its letters."""
    longs: dict[tuple[str, str], Unit] = {}
    for unit in units:
        for letters in unit.phrase.initials:
            rival = longs.setdefault((unit.type, letters), unit)
            if clusters[unit].count > clusters[rival].count:
                longs[unit.type, letters] = unit
    for unit in units:
        letters = unit.phrase.acronym
        if len(letters) > 2 and (long := longs.get((unit.type, letters))):
            cluster = clusters[unit]
            if not cluster.known.entity and all(other.phrase.acronym for other in cluster.units):
                clusters.join(unit, long)


def _defaults(pairs: Pairs, votes: Votes, clusters: Clusters) -> dict[Unit, Unit]:
    """Whom a surname means in a document that does not say."""
    scores: dict[Cluster, Counter[Cluster]] = defaultdict(Counter)
    for short, longs in votes.items():
        if (
            short.partial
            or short.phrase.generic
            and not short.known.entity
            and 2 * longs.total() >= short.count
        ):
            for long, count in longs.items():
                scores[clusters[short]][clusters[long]] += 2 * count
    for a, b in pairs:
        if a.partial != b.partial:
            short, long = (a, b) if a.partial else (b, a)
            if person_fit(short, long) > 1:
                scores[clusters[short]][clusters[long]] += 0
    found = {}
    for short, options in scores.items():
        if (
            short.given
            or short.known.rank >= USERS
            or not all(unit.partial or unit.phrase.generic for unit in short.units)
        ):
            continue
        best = max(options, key=lambda long: (options[long] + long.count, -long.units[0].number))
        found[short.units[0]] = best.units[0]
    return dict(sorted(found.items(), key=lambda pair: pair[0].number))
