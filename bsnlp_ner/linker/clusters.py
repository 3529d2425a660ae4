"""Clusters of units, which grow only while nothing speaks against it."""

from collections.abc import Sequence
from dataclasses import dataclass

from bsnlp_ner.linker.lexicon import GUESS, LIKELY, Known
from bsnlp_ner.linker.units import Unit


@dataclass(slots=True, eq=False)
class Cluster:
    units: list[Unit]
    languages: dict[str, int]  # documents in each
    known: Known
    given: str
    stored: str
    since: int  # lower for an older stored ID, which outlives a younger one
    country: str
    count: int


class Clusters(dict[Unit, Cluster]):
    """The cluster of each unit; at first, its own."""

    def __init__(self, units: Sequence[Unit]) -> None:
        for unit in units:
            labels = unit.known, unit.given, unit.stored, unit.number, unit.country
            self[unit] = Cluster([unit], {unit.lang: unit.count}, *labels, unit.count)

    def join(self, one: Unit, other: Unit, *, proven: bool = False, same: bool = False) -> bool:
        """Unites two units unless their clusters are known to differ; says if they are now one.

        Two stored entities were kept apart before, so only a `proven` link joins them.
        """
        a, b = self[one], self[other]
        if a is not b:
            if conflict(a, b, same=same) or (a.stored and b.stored and not proven):
                return False
            self.unite(one, other)
        return True

    def unite(self, one: Unit, other: Unit) -> None:
        a, b = self[one], self[other]
        if a is b:
            return
        if len(a.units) < len(b.units):
            a, b = b, a
        a.units += b.units
        for lang, count in b.languages.items():
            a.languages[lang] = a.languages.get(lang, 0) + count
        a.known = max(a.known, b.known)
        a.given, a.country = a.given or b.given, a.country or b.country
        if b.stored and (not a.stored or b.since < a.since):
            a.stored, a.since = b.stored, b.since
        a.count += b.count
        for unit in b.units:
            self[unit] = a


def conflict(a: Cluster, b: Cluster, *, same: bool = False) -> bool:
    if a.given and b.given:
        return a.given != b.given
    if a.known.entity and b.known.entity:
        if a.known.entity == b.known.entity:
            return False
        if min(a.known.rank, b.known.rank) > (LIKELY + 1 if same else GUESS):
            return True
    return bool(a.country and b.country and a.country != b.country)
