"""Whose `Senát` or `Ministerstwo Zdrowia` it is, when the name does not say."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from bsnlp_ner.linker.lexicon import USERS
from bsnlp_ner.linker.units import Unit, Units

_HOME = 0.3  # a country's own papers take its name for granted
_NOWHERE = "XX"
_COUNTRIES = 8  # of a document, the first so many


class Nations:
    """A body belongs to the country that its documents most often name."""

    def __init__(self, units: Units, documents: Iterable[Sequence[Unit]]) -> None:
        self._units = units
        self.bodies = {
            unit
            for unit in units.all
            if unit.type == "ORG"
            and unit.phrase.national
            and not unit.given
            and unit.known.rank < USERS
        }
        codes = units.lexicon.codes
        self._code = [codes.get(unit.known.entity) or unit.country for unit in units.all]
        self._shares: dict[Unit, Counter[str]] = defaultdict(Counter)
        for document in documents if self.bodies else ():
            if bodies := self.bodies.intersection(document):
                countries = self._countries(document)
                for body in bodies:
                    self._shares[body].update(countries + countries[:1])

    def _countries(self, document: Sequence[Unit]) -> list[str]:
        named = dict.fromkeys([self._code[unit.number] for unit in document])
        return list(filter(None, named))[:_COUNTRIES]

    def find(self, open: Iterable[Unit], document: Sequence[Unit]) -> dict[Unit, Unit]:
        """For each body among the `open` names of a document, the unit that has its country."""
        bodies = self.bodies.intersection(open)
        countries = self._countries(document) if bodies else []
        found = {}
        for body in bodies:
            owner = self._owner(body, countries) or _NOWHERE
            found[body] = self._units.add(body.lang, body.type, body.base, country=owner)
            found[body].count += 1
        return found

    def _owner(self, body: Unit, countries: list[str]) -> str:
        home = self._units.lexicon.reader(body.lang).home
        shares = self._shares[body]

        def score(code: str) -> tuple[float, str]:
            share = shares[code] / (2 * body.count + 2)
            return (share + _HOME * (code == home)) * (
                1 + (code in countries) + (code in countries[:1])
            ), code

        return max(
            map(score, [home, *countries, max(sorted(shares), key=shares.__getitem__, default="")])
        )[1]
