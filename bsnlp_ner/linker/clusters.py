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
    country: str
    count: int


class Clusters:
    def __init__(self, units: Sequence[Unit]) -> None:
        self._of = {
            unit: Cluster(
                [unit],
                {unit.lang: unit.count},
                unit.known,
                unit.given,
                unit.stored,
                unit.country,
                unit.count,
            )
            for unit in units
        }

    def __getitem__(self, unit: Unit) -> Cluster:
        return self._of[unit]

    def join(self, one: Unit, other: Unit, *, proven: bool = False, same: bool = False) -> bool:
        """Unites two units unless their clusters are known to differ; says if they are now one.

        Two stored entities were kept apart before, so only a `proven` link joins them.
        """
        a, b = self._of[one], self._of[other]
        if a is not b:
            if conflict(a, b, same=same) or (a.stored and b.stored and not proven):
                return False
            self.unite(one, other)
        return True

    def unite(self, one: Unit, other: Unit) -> None:
        a, b = self._of[one], self._of[other]
        if a is b:
            return
        # The stored ID in more documents lives on.
        stored = b.stored if not a.stored or (b.stored and b.count > a.count) else a.stored
        if len(a.units) < len(b.units):
            a, b = b, a
        a.units += b.units
        for lang, count in b.languages.items():
            a.languages[lang] = a.languages.get(lang, 0) + count
        a.known = max(a.known, b.known)
        a.given, a.country = a.given or b.given, a.country or b.country
        a.stored = stored
        a.count += b.count
        for unit in b.units:
            self._of[unit] = a


def conflict(a: Cluster, b: Cluster, *, same: bool = False) -> bool:
    if a.given and b.given:
        return a.given != b.given
    if a.known.entity and b.known.entity:
        if a.known.entity == b.known.entity:
            return False
        if min(a.known.rank, b.known.rank) > (LIKELY + 1 if same else GUESS):
            return True
    return bool(a.country and b.country and a.country != b.country)
