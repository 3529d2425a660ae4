"""Across documents and languages: the evidence that joins units, the surest first."""

from collections.abc import Sequence

from bsnlp_ner.linker.candidates import Pairs, candidates
from bsnlp_ner.linker.clusters import Cluster, Clusters, conflict
from bsnlp_ner.linker.context import overlap, profiles
from bsnlp_ner.linker.lexicon import SURE
from bsnlp_ner.linker.senses import Votes
from bsnlp_ner.linker.similarity import similarity
from bsnlp_ner.linker.surnames import borrow
from bsnlp_ner.linker.units import Unit

P = dict(P1=.88,P2=.84,L1=.9,L2=.88,T1=.87,T2=.84,ov=.02,same=0,ctx=.4,cap=.1,short=.015,latin=.02,known=0,share=.4,acr=.4,big=.05)
_CERTAIN = 0.97


def merge(units: Sequence[Unit], votes: Votes, rows: Sequence[list[Unit]]) -> dict[Unit, Cluster]:
    """The entity of each unit. Where a surname fits several people, `rows` get the right one."""
    clusters = Clusters(units)
    _join_labelled(units, clusters)
    _join_known([unit for unit in units if not unit.partial], clusters)
    pairs = candidates(_join_equal(units, clusters))
    _join_short_forms(votes, clusters)
    _join_similar(pairs, clusters, rows)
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


def _join_known(units: Sequence[Unit], clusters: Clusters) -> None:
    first: dict[str, Unit] = {}
    for unit in units:
        if entity := unit.known.entity:
            clusters.join(first.setdefault(entity, unit), unit, proven=unit.known.rank >= SURE)


def _join_equal(units: Sequence[Unit], clusters: Clusters) -> list[Unit]:
    """Joins units with one key or spelling. Returns those that do not just repeat another."""
    keys: dict[tuple[str, str], Unit] = {}
    spellings: dict[tuple[str, str], Unit] = {}
    heads = []
    for unit in units:
        phrase = unit.phrase
        by_spelling = spellings.setdefault((unit.kind, phrase.spelling), unit)
        by_key = keys.setdefault((unit.kind, phrase.key), unit)
        repeats = by_spelling is not unit and clusters.join(by_spelling, unit)
        repeats &= by_key is not unit and clusters.join(by_key, unit)
        if phrase.words and not phrase.acronym and not repeats:
            heads.append(unit)
    return heads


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
        if phrase.acronym or opens or longs.total() >= P["share"] * short.count:
            clusters.join(short, first, proven=True)
            for long in others:
                if similarity(long, first) >= (P["acr"] if phrase.acronym else 0.7):
                    clusters.join(short, long)


def _join_similar(pairs: Pairs, clusters: Clusters, rows: Sequence[Sequence[Unit]]) -> None:
    """Joins names that sound or mean alike, by how far they clear the bar for their sort."""
    margins = {}
    for a, b in pairs:
        if a.partial == b.partial and clusters[a] is not clusters[b] and not conflict(clusters[a], clusters[b]):
            score = similarity(a, b)
            if score >= _CERTAIN:
                margins[a, b] = score
            elif score >= 0.6 and (margin := score - _bar(a, b)) >= -P["cap"]:
                margins[a, b] = margin
    doubtful = [pair for pair, margin in margins.items() if margin < P["cap"]]
    company = profiles({clusters[unit] for pair in doubtful for unit in pair}, clusters, rows)
    for a, b in doubtful:
        margins[a, b] += min(P["cap"], P["ctx"] * overlap(company[clusters[a]], company[clusters[b]]))
    for a, b in sorted(margins, key=lambda pair: (-margins[pair], pair[0].number, pair[1].number)):
        one, other = clusters[a], clusters[b]
        # A language has one spelling for a thing as a rule, and a well-used name is no misprint.
        needed = 0.0
        if not one.languages.isdisjoint(other.languages):
            needed = P["ov"] + P["big"] * (min(one.count, other.count) >= 10)
        if margins[a, b] >= needed:
            clusters.join(a, b)


def _bar(a: Unit, b: Unit) -> float:
    single = len(a.phrase.words) + len(b.phrase.words) < 4
    sort = "P" if a.kind == "PER" else "L" if "LOC" in (a.type, b.type) else "T"
    bar = P[sort + ("1" if single else "2")]
    if single:
        bar += P["short"] * max(0, 8 - min(len(a.phrase.spelling), len(b.phrase.spelling)))
    if a.base < "ɐ" > b.base:
        bar += P["latin"]
    if a.known.entity or b.known.entity:
        bar += P["known"] * (sort != "P")
    return bar + P["same"] * (a.lang == b.lang)


def _join_initials(units: Sequence[Unit], clusters: Clusters) -> None:
    """An acronym that no document explains joins the commonest name that has its letters."""
    longs: dict[tuple[str, str, str], Unit] = {}
    for unit in units:
        for letters in unit.phrase.initials:
            key = unit.lang, unit.type, letters
            if clusters[unit].count > clusters[longs.setdefault(key, unit)].count:
                longs[key] = unit
    for unit in units:
        letters = unit.phrase.acronym
        if len(letters) > 2 and (long := longs.get((unit.lang, unit.type, letters))):
            cluster = clusters[unit]
            if not cluster.known.entity and all(other.phrase.acronym for other in cluster.units):
                clusters.join(unit, long)
