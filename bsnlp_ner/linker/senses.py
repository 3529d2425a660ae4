"""Within one document: which long name a surname, an acronym or a short form stands for."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from bsnlp_ner.linker.lexicon import SURE, USERS
from bsnlp_ner.linker.persons import person_fit
from bsnlp_ner.linker.units import Unit
from bsnlp_ner.linker.words import Word

Votes = Mapping[Unit, Counter[Unit]]  # short name, long name, documents in which it stands for it

_RIVALS = 12  # long names tried for one short name
_SHORT = 4  # words
_BEFORE, _ELSEWHERE, _AFTER = -1, 0, 1  # where the long name is, seen from the short one


class Senses:
    """A long name offers keys and a short one wants one, so a document takes linear time."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._wants = list(map(_wanted, units))
        wanted = set(self._wants)
        self._offers = [wanted.intersection(_offered(unit)) for unit in units]
        self._standalone = {
            unit.phrase.spelling
            for unit in units
            if unit.type not in ("PER", "LOC") and len(unit.phrase.words) == 1
        }
        self._fits: dict[tuple[Unit, Unit, int], float] = {}

    def find(self, document: Sequence[Unit]) -> dict[Unit, Unit]:
        """The long name of each short one that has one. `document` has no repeats."""
        offered: dict[str, list[int]] = defaultdict(list)
        for place, unit in enumerate(document):
            for key in self._offers[unit.number]:
                offered[key].append(place)
        senses = {}
        for place, short in enumerate(document):
            key = self._wants[short.number]
            rivals = offered[key][:_RIVALS] if key in offered else []
            if place and key[:1] == "=":  # an acronym may follow a name that lacks its letters
                rivals.append(place - 1)
            best: tuple[float, ...] = ()
            for other in rivals:
                long = document[other]
                side = other - place if abs(other - place) == 1 else _ELSEWHERE
                if (fit := self._fits.get((short, long, side))) is None:
                    fit = self._fits[short, long, side] = self._fit(short, long, side)
                if fit:
                    # A surname goes to the better known of two people, `Komise` to the last named.
                    nearness = other if other < place else -other
                    rank = (fit, long.count, -other) if short.partial else (fit, nearness)
                    if rank > best:
                        best, senses[short] = rank, long
        return senses

    def _fit(self, short: Unit, long: Unit, side: int) -> float:
        """How well `short` stands for `long`; 0 if not at all."""
        if (
            short is long
            or short.kind != long.kind
            or (short.type == "LOC") != (long.type == "LOC")
        ):
            return 0
        if short.kind == "PER":
            return person_fit(short, long)
        if short.phrase.acronym:
            return _acronym_fit(short, long, side)
        return self._is_part(short, long)

    def _is_part(self, short: Unit, long: Unit) -> bool:
        few, many = short.phrase, long.phrase
        if few.numbers != many.numbers or short.type != long.type or short.type == "LOC":
            return False
        stems = {word.stem for word in few.words}
        extra = [word for word in many.words if word.stem not in stems]
        if not extra or len(many.words) - len(extra) < len(few.words):
            return False
        only_country = all(word.country for word in extra)
        if few.generic and not few.country:  # Komise, Ministerstvo zdravotnictví
            return len(few.words) == 1 or not short.known.entity or only_country
        if short.known.entity and (long.known.entity or short.known.rank >= SURE):
            return only_country and not long.known.entity
        # `Pfizer-BioNTech` is two names, and `Sinovac Biotech` one.
        return all(word.meaning or word.plain not in self._standalone for word in extra)


def _wanted(unit: Unit) -> str:
    words = unit.phrase.words
    if (
        unit.given
        or not 0 < len(words) <= _SHORT
        or (unit.known.rank >= USERS and not unit.partial)
    ):
        return ""
    if unit.kind == "PER":
        return words[-1].stem[:3]
    if unit.phrase.acronym:
        return "=" + unit.phrase.acronym
    return "+" + max([word.stem for word in words])


def _offered(unit: Unit) -> list[str]:
    words = unit.phrase.words if len(unit.phrase.words) > 1 else ()
    if unit.kind == "PER":
        return [word.stem[:3] for word in words]
    return ["+" + word.stem for word in words] + ["=" + key for key in unit.phrase.initials]


def _acronym_fit(short: Unit, long: Unit, side: int) -> float:
    letters, phrase = short.phrase.acronym, long.phrase
    if not phrase.initials or (long.type != short.type and side == _ELSEWHERE):
        return 0
    if short.known.entity and short.known.entity == long.known.entity:
        return 4
    if short.known.rank >= SURE and (long.known.entity or side != _BEFORE):
        return 0
    if letters in phrase.initials:
        return 2 if side == _ELSEWHERE else 3
    return side == _BEFORE and long.type == short.type and _roughly_initials(letters, phrase.words)


def _roughly_initials(letters: str, words: Sequence[Word]) -> bool:
    """In any order and perhaps in English: `Světová zdravotnická organizace (WHO)`."""
    free = [(word.plain[:1], word.meaning[:1]) for word in words]
    for letter in letters:
        if match := next((initials for initials in free if letter in initials), None):
            free.remove(match)
    matched = len(words) - len(free)
    return len(letters) > 2 and 2 * matched >= 0.62 * (len(letters) + len(words))
