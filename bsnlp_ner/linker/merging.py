"""Across documents and languages: the evidence that joins units, the surest first."""

from collections.abc import Sequence

from bsnlp_ner.linker.candidates import Pairs, candidates
from bsnlp_ner.linker.clusters import Cluster, Clusters, conflict
from bsnlp_ner.linker.context import overlap, profiles
from bsnlp_ner.linker.lexicon import SURE
from bsnlp_ner.linker.senses import Votes
from bsnlp_ner.linker.similarity import similarity
from bsnlp_ner.linker.sounds import is_latin
from bsnlp_ner.linker.surnames import borrow
from bsnlp_ner.linker.twins import join_twins
from bsnlp_ner.linker.units import Unit

_CERTAIN = 0.97
# The similarity that one word and several words need, fitted on covid-19 and held-out topics.
_BARS = {"PER": (0.88, 0.84), "LOC": (0.90, 0.88), "": (0.87, 0.84)}
_COMPANY = 0.4  # what the cosine of two names' company adds to their similarity
_MOST_COMPANY = 0.1
_WELL_USED = 10  # documents


def merge(units: Sequence[Unit], votes: Votes, rows: Sequence[list[Unit]]) -> dict[Unit, Cluster]:
    """The entity of each unit. Where a surname fits several people, `rows` get the right one."""
    clusters = Clusters(units)
    _join_labelled(units, clusters)
    _join_known([unit for unit in units if not unit.partial], clusters)
    _join_short_forms(votes, clusters)
    pairs = candidates(_join_equal(units, clusters))
    _join_similar(pairs, clusters, rows)
    join_twins(units, clusters, rows)
    _join_initials(units, clusters)
    borrowed = borrow(units, pairs, votes, clusters, rows)
    # A surname that nothing in the collection explains is whoever the lexicon says.
    _join_known([unit for unit in units if unit not in borrowed], clusters)
    return {unit: clusters[borrowed.get(unit, unit)] for unit in units}


def _join_labelled(units: Sequence[Unit], clusters: Clusters) -> None:
    first: dict[str, Unit] = {}
    for unit in units:
        if id := unit.given or unit.stored:
            clusters.unite(first.setdefault(id, unit), unit)
    # A listed name has first claim to its other forms, before the lexicon has any.
    listed = {
        (lang, unit.kind, unit.phrase.key): unit
        for unit in reversed(units)
        if unit.given
        for lang in (unit.lang, "")
    }
    for unit in units if listed else ():
        for lang in (unit.lang, ""):
            if twin := listed.get((lang, unit.kind, unit.phrase.key)):
                clusters.join(twin, unit, proven=True, same=True)


def _join_known(units: Sequence[Unit], clusters: Clusters) -> None:
    first: dict[str, Unit] = {}
    for unit in units:
        if entity := unit.known.entity:
            clusters.join(first.setdefault(entity, unit), unit, proven=unit.known.rank >= SURE)


def _join_equal(units: Sequence[Unit], clusters: Clusters) -> list[Unit]:
    """Joins units with one key or spelling. Returns those that do not just repeat another."""
    first: dict[tuple[str, ...], Unit] = {}
    heads = []
    for unit in units:
        phrase = unit.phrase
        repeats = True
        for key in (("spelling", unit.kind, phrase.spelling), ("key", unit.kind, phrase.key)):
            twin = first.setdefault(key, unit)
            if twin is unit or (phrase.acronym and _namesakes(twin, unit, clusters)):
                repeats = False
            else:
                # Today's units come first; only one of them can show two stored entities to be one.
                proven = not (twin.stored or unit.partial)
                repeats &= clusters.join(twin, unit, proven=proven, same=True)
        if phrase.words and not (phrase.acronym or unit.owner or repeats):
            heads.append(unit)
    return heads


def _namesakes(a: Unit, b: Unit, clusters: Clusters) -> bool:
    """Whether two acronyms that each have their long name may well be two: `PO` and `PO`."""
    doubtful = len(a.phrase.acronym) == 2 or a.lang == b.lang
    return doubtful and _explained(clusters[a]) and _explained(clusters[b])


def _join_short_forms(votes: Votes, clusters: Clusters) -> None:
    """An acronym or a short form joins the long name that it mostly stands for."""
    for short in sorted(votes, key=lambda unit: unit.number):
        phrase = short.phrase
        if short.partial or phrase.generic or short.known.people:
            continue
        longs = votes[short]
        first, *others = sorted(longs, key=lambda long: (-longs[long], long.number))
        # `Sinovac` opens `Sinovac Biotech`, but `Times` is only now and then `Sunday Times`.
        opens = phrase.words[0].stem == first.phrase.words[0].stem
        if min(short.count, first.count) >= _WELL_USED * longs[first]:
            continue  # two well-used names that seldom meet: `Google`, `Google Translate`
        if phrase.acronym or opens or longs.total() >= 0.3 * short.count:
            clusters.join(short, first, proven=True)
            for long in others:
                if similarity(long, first) >= (0.4 if phrase.acronym else 0.7):
                    clusters.join(short, long)


def _join_similar(pairs: Pairs, clusters: Clusters, rows: Sequence[Sequence[Unit]]) -> None:
    """Joins names that sound or mean alike, by how far they clear the bar for their sort."""
    margins = {}
    for a, b in pairs:
        if (
            a.partial == b.partial
            and clusters[a] is not clusters[b]
            and not conflict(clusters[a], clusters[b], same=True)
        ):
            score = similarity(a, b)
            if score >= _CERTAIN:
                margins[a, b] = score
            elif score >= 0.6 and (margin := score - _bar(a, b)) >= -_MOST_COMPANY:
                margins[a, b] = margin
    doubtful = [pair for pair, margin in margins.items() if margin < _MOST_COMPANY]
    company = profiles({clusters[unit] for pair in doubtful for unit in pair}, clusters, rows)
    for a, b in doubtful:
        margins[a, b] += min(
            _MOST_COMPANY, _COMPANY * overlap(company[clusters[a]], company[clusters[b]])
        )
    for a, b in sorted(margins, key=lambda pair: (-margins[pair], pair[0].number, pair[1].number)):
        one, other = clusters[a], clusters[b]
        # A language has one spelling for a thing as a rule, and a well-used name is no misprint.
        needed = 0.0
        if not one.languages.keys().isdisjoint(other.languages):
            needed = 0.07 if min(one.count, other.count) >= _WELL_USED else 0.02
        if margins[a, b] >= needed:
            clusters.join(a, b, same=margins[a, b] >= _CERTAIN and len(a.phrase.words) == 1)


def _bar(a: Unit, b: Unit) -> float:
    single, several = _BARS[a.type if a.type == "PER" else "LOC" * ("LOC" in (a.type, b.type))]
    bar = several
    if len(a.phrase.words) + len(b.phrase.words) < 4:
        # Short words are alike by chance: Onet, Ynet.
        bar = single + 0.015 * max(0, 8 - min(len(a.phrase.spelling), len(b.phrase.spelling)))
        if a.lang == b.lang and a.type == b.type == "LOC":  # Slovensko, Slovinsko
            bar += 0.06
    # Two names in Latin letters have no transcription to excuse their difference.
    return bar + 0.02 * (is_latin(a.base) and is_latin(b.base))


def _join_initials(units: Sequence[Unit], clusters: Clusters) -> None:
    """An acronym that no document explains joins the commonest name that has its letters."""
    longs: dict[tuple[str, str, str], Unit] = {}
    for unit in units:
        for letters in unit.phrase.initials:
            for key in ((unit.lang, unit.type, letters), ("", unit.type, letters)):
                if clusters[unit].count > clusters[longs.setdefault(key, unit)].count:
                    longs[key] = unit
    for unit in units:
        letters = unit.phrase.acronym
        if not letters or clusters[unit].known.entity or _explained(clusters[unit]):
            continue
        own, foreign = (longs.get((lang, unit.type, letters)) for lang in (unit.lang, ""))
        # Two letters, or those of another language, fit too much unless the name is well known.
        if own and (len(letters) > 2 or own.known.rank >= SURE):
            clusters.join(unit, own)
        elif foreign and len(letters) > 2 and foreign.known.entity:
            clusters.join(unit, foreign)


def _explained(cluster: Cluster) -> bool:
    return not all(unit.phrase.acronym for unit in cluster.units)
