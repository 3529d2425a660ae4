"""Units: the names of one language that differ only in inflection, case or word order."""

from dataclasses import dataclass

from bsnlp_ner.linker.lexicon import Known, Lexicon, kind
from bsnlp_ner.linker.phrases import Phrase


@dataclass(slots=True, eq=False)
class Unit:
    number: int  # its place in an order that the input's order does not change
    lang: str
    kind: str
    type: str  # of its most frequent name, as are `base` and `phrase`
    base: str
    phrase: Phrase
    known: Known
    given: str  # the ID in the user's name list
    stored: str  # the ID in the entity store
    country: str  # whose ministry or party it is
    owner: str  # the same, if the name leaves it out
    partial: bool  # a surname, a first name or initials, which many people may share
    count: int = 0  # documents


class Units:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.all: list[Unit] = []
        self._found: dict[tuple[str, ...], Unit] = {}

    def add(
        self,
        lang: str,
        type: str,
        base: str,
        form: str = "",
        *,
        given: str = "",
        stored: str = "",
        owner: str = "",
    ) -> Unit:
        """The unit of this name, new if need be."""
        type, phrase = self.lexicon.read(base, lang, type)
        if owner:
            phrase = phrase.of(owner)
        known = self.lexicon.find(phrase, lang, type)
        if form and form != base and not phrase.national:  # the base form may be wrong
            known = self.lexicon.find_form(form, lang, type, known)
        # `Иванов` and `Иванова` may be two people of one document.
        name = phrase.spelling if type == "PER" and len(phrase.words) == 1 else phrase.key
        key = (lang, kind(type), name, known.entity, given, stored)
        if unit := self._found.get(key):
            return unit
        words = phrase.words if type == "PER" and not known.people else ()
        self._found[key] = unit = Unit(
            len(self.all),
            lang,
            kind(type),
            type,
            base,
            phrase,
            known,
            given,
            stored,
            country=phrase.country if type != "LOC" else "",
            owner=owner,
            partial=bool(words) and (len(words) == 1 or len(words[0].text) == 1),
        )
        self.all.append(unit)
        return unit

    def renumber(self, start: int) -> None:
        """Sorts the units from `start` on, which were added in the order of the documents."""
        added = sorted(self.all[start:], key=lambda unit: (unit.lang, unit.phrase.key, unit.known))
        self.all[start:] = added
        for number, unit in enumerate(added, start):
            unit.number = number
