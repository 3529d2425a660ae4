"""Clusters of units: sure links first, then likely ones, as long as nothing speaks against them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bsnlp_ner.linker.similarity import candidates, similarity
from bsnlp_ner.linker.units import Unit


@dataclass(slots=True, eq=False)
class Cluster:
    units: list[Unit]
    languages: set[str]
    known: str
    given: str


class Clusters:
    def __init__(self, units: Sequence[Unit]) -> None:
        self.of = [Cluster([unit], {unit.lang}, unit.known, unit.given) for unit in units]
        first: dict[tuple[str, ...], Unit] = {}
        heads = []
        for unit in units:
            keys = [
                (unit.kind, unit.phrase.key),
                (unit.kind, unit.phrase.spelling.replace(" ", "")),
            ]
            keys += [(label,) for label in (unit.given, unit.known) if label]
            if (unit.kind, unit.phrase.key) not in first and unit.phrase.words:
                heads.append(unit)
            for key in keys:
                self.join(first.setdefault(key, unit), unit)
        scored = Counter({pair: similarity(*pair) for pair in candidates(heads)})
        for (a, b), score in sorted(
            scored.items(), key=lambda x: (-x[1], x[0][0].number, x[0][1].number)
        ):
            if score < 0.86:
                break
            if score >= 0.94 or self.of[a.number].languages.isdisjoint(self.of[b.number].languages):
                self.join(a, b)

    def join(self, one: Unit, other: Unit) -> None:
        a, b = self.of[one.number], self.of[other.number]
        if a is b or (a.given and b.given and a.given != b.given):
            return
        if a.known and b.known and a.known != b.known and not (a.given and b.given):
            return
        if len(a.units) < len(b.units):
            a, b = b, a
        a.units += b.units
        a.languages |= b.languages
        a.known, a.given = a.known or b.known, a.given or b.given
        for unit in b.units:
            self.of[unit.number] = a
