"""Whose `Senát` or `Ministerstwo Zdrowia` it is, when the name does not say."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bsnlp_ner.linker.lexicon import USERS
from bsnlp_ner.linker.units import Unit, Units

_HOME = 0.3  # a country's own papers take its name for granted
_NOWHERE = "XX"
_COUNTRIES = 8  # of a document, the first so many count


class Nations:
    """A body belongs to the country that the documents with that name most often mention."""

    def __init__(self, units: Units, documents: Iterable[Sequence[Unit]]) -> None:
        self._units = units
        users = {unit.phrase.key for unit in units.all if unit.given or unit.known.rank >= USERS}
        self.bodies = {
            unit
            for unit in units.all
            if unit.type == "ORG" and unit.phrase.national and unit.phrase.key not in users
        }
        # Of several with one key, always the same lends its name, whichever document comes first.
        self._first = {
            (unit.lang, unit.phrase.key): unit
            for unit in reversed(units.all)
            if unit in self.bodies
        }
        codes = units.lexicon.codes
        self._codes = [codes.get(unit.known.entity) or unit.country for unit in units.all]
        self._counts: dict[Unit, Counter[str]] = defaultdict(Counter)
        for document in documents if self.bodies else ():
            if bodies := self.bodies.intersection(document):
                countries = self._countries(document)
                for body in bodies:
                    self._counts[body].update(countries + countries[:1])
        self._usual = {
            body: max(sorted(counts), key=counts.__getitem__, default="")
            for body, counts in self._counts.items()
        }

    def find(self, document: Sequence[Unit], settled: Iterable[Unit]) -> dict[Unit, Unit]:
        """For each body of a document that is not `settled`, the unit that has its country."""
        bodies = self.bodies.intersection(document).difference(settled)
        countries = self._countries(document) if bodies else []
        found = {}
        for body in bodies:
            owner = self._owner(body, countries) or _NOWHERE
            base = self._first[body.lang, body.phrase.key].base
            found[body] = self._units.add(body.lang, body.type, base, owner=owner)
            found[body].count += 1
        return found

    def _countries(self, document: Sequence[Unit]) -> list[str]:
        named = dict.fromkeys([self._codes[unit.number] for unit in document])
        return list(filter(None, named))[:_COUNTRIES]

    def _owner(self, body: Unit, countries: list[str]) -> str:
        home = self._units.lexicon.reader(body.lang).home

        def score(code: str) -> tuple[float, str]:
            share = self._counts[body][code] / (2 * body.count + 2) + _HOME * (code == home)
            return share * (1 + (code in countries) + (code in countries[:1])), code

        return max([home, self._usual[body], *countries], key=score)
