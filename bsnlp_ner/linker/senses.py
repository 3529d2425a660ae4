"""Within one document: which long name a surname, an acronym or a short form stands for."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, partial

from bsnlp_ner.linker.lexicon import SURE, USERS
from bsnlp_ner.linker.similarity import word_similarity
from bsnlp_ner.linker.units import Unit
from bsnlp_ner.linker.words import Word

Votes = Mapping[Unit, Counter[Unit]]  # short name, long name, documents in which it stands for it

FIRST_NAME = 1  # the weakest fit of two names of a person
_RIVALS = 12  # long names tried for one short name


class Senses:
    """A long name offers keys and a short one wants one, so a document takes linear time."""

    def __init__(self, units: Sequence[Unit]) -> None:
        self._wants = list(map(_wanted, units))
        wanted = set(self._wants)
        self._offers = [[key for key in _offered(unit) if key in wanted] for unit in units]
        self._standalone = {
            unit.phrase.key for unit in units if len(unit.phrase.words) == 1 and not unit.phrase.words[0].meaning and unit.kind != "PER" and unit.type != "LOC"
        }
        self._fit = cache(partial(_fit, standalone=self._standalone))

    def find(self, document: Sequence[Unit]) -> dict[Unit, Unit]:
        """The long name of each short one that has one. `document` has no repeats."""
        offered: dict[str, list[int]] = defaultdict(list)
        offers, wants = self._offers, self._wants
        for place, unit in enumerate(document):
            for key in offers[unit.number]:
                offered[key].append(place)
        senses = {}
        for place, short in enumerate(document):
            rivals = offered.get(wants[short.number])
            if short.phrase.acronym and not short.given:
                rivals = [
                    *(rivals or ())[:_RIVALS],
                    max(place - 1, 0),
                    min(place + 1, len(document) - 1),
                ]
            if not rivals:
                continue
            best = None
            for other in rivals[: _RIVALS + 2]:
                long = document[other]
                if long is not short and (
                    fit := self._fit(short, long, other - place if abs(other - place) == 1 else 0)
                ):
                    # A surname goes to the better known of two people, `Komise` to the last named.
                    nearness = other if other < place else -other
                    rank = (fit, long.count, -other) if short.partial else (fit, nearness, other)
                    if best is None or rank > best:
                        best, senses[short] = rank, long
        return senses


def _person_key(word: Word) -> str:
    return word.stem[:3]


def _wanted(unit: Unit) -> str:
    phrase = unit.phrase
    if unit.given or not phrase.words or len(phrase.words) > 4:
        return ""
    if unit.kind == "PER":
        return _person_key(phrase.words[-1])
    if phrase.acronym:
        return "=" + phrase.acronym
    return "+" + max([word.stem for word in phrase.words])


def _offered(unit: Unit) -> set[str]:
    phrase = unit.phrase
    if len(phrase.words) < 2 and not phrase.initials:
        return set()
    if unit.kind == "PER":
        return set(map(_person_key, phrase.words))
    keys = {"+" + word.stem for word in phrase.words}
    return keys.union(["=" + letters for letters in phrase.initials])


def _fit(short: Unit, long: Unit, side: int, standalone: set[str]) -> float:
    """How well `short` stands for `long`; 0 if not at all. `side` is -1 or 1 for neighbours."""
    if short.kind != long.kind:
        return 0
    if short.known.rank >= USERS and not short.partial:
        return 0
    if short.kind == "PER":
        return person_fit(short, long)
    if (short.type == "LOC") != (long.type == "LOC"):
        return 0
    if short.phrase.acronym:
        return _acronym_fit(short, long, side)
    return _part_fit(short, long, standalone)


def _same_name(a: Word, b: Word) -> bool:
    """Also when one is a possessive or has a wrong base form: `Trumpov`, `Trump`."""
    if a.stem == b.stem:
        return True
    if len(b.stem) > 2 and a.stem.startswith(b.stem):
        return a.stem[len(b.stem) :] in ("ov", "ev", "in", "iev", "v", "i", "e")
    return word_similarity(a, b) >= 0.86


def person_fit(short: Unit, long: Unit) -> float:
    few, many = short.phrase.words, long.phrase.words
    if len(few) > len(many) or (len(few) == len(many) and (long.partial or not short.partial)):
        return 0
    if short.phrase.numbers != long.phrase.numbers and (short.phrase.numbers or len(few) > 1):
        return 0
    if _same_name(few[-1], many[-1]):
        rest = iter(many[:-1])
        for word in few[:-1]:
            if len(word.text) == 1:
                if (
                    not any(
                        other.text[0] == word.text or other.plain[0] == word.plain[0]
                        for other in rest
                    )
                    and word is few[0]
                ):
                    return 0
            elif not any(_same_name(word, other) for other in rest):
                return 0
        if few[-1].feminine and not many[-1].feminine and many[-1].text != few[-1].text:
            return 2 if many[0].text[-1] in "aey" else 0
        return (
            3
            + (few[-1].feminine == many[-1].feminine)
            + (few[-1].text == many[-1].text) / 2
            - len(long.phrase.numbers)
        )
    if len(few) == 1:
        return 1 if any(few[0].stem == word.stem for word in many) else 0
    return 1 if all(a.stem == b.stem for a, b in zip(few, many, strict=False)) else 0


def _acronym_fit(short: Unit, long: Unit, side: int) -> float:
    letters, phrase = short.phrase.acronym, long.phrase
    if not phrase.initials or long.type != short.type and not side:
        return 0
    ours, theirs = short.known, long.known
    if ours.entity and ours.entity == theirs.entity:
        return 5
    if ours.rank >= SURE and (theirs.entity or side != -1):
        return 0
    if letters in phrase.initials:
        return 3 + bool(side)
    if side != -1 or len(letters) < 3 or long.type != short.type:
        return 0
    # `Světová zdravotnická organizace (WHO)`: the letters are those of the English words.
    initials = [{word.plain[:1], word.meaning[:1]} for word in phrase.words]
    matched = 0
    for letter in letters:
        for options in initials:
            if letter in options:
                initials.remove(options)
                matched += 1
                break
    return 2 if matched >= 2 and 2 * matched >= 0.62 * (len(letters) + len(phrase.words)) else 0


def _part_fit(short: Unit, long: Unit, standalone: set[str]) -> float:
    few, many = short.phrase, long.phrase
    if len(few.words) >= len(many.words) or few.numbers != many.numbers or short.type != long.type:
        return 0
    stems = {word.stem for word in few.words}
    extra = [word for word in many.words if word.stem not in stems]
    if len(many.words) - len(extra) < len(few.words):
        return 0
    if few.generic and not few.country:  # `Komise`, `Ministerstvo zdravotnictví`
        return (
            1
            if short.type != "LOC"
            and (len(few.words) == 1 or not short.known.entity or len(extra) == 1 and many.country)
            else 0
        )
    if short.type == "LOC" or short.known.entity and long.known.entity:
        return 0
    if any(word.stem in standalone or word.plain.upper() in standalone for word in extra):  # Pfizer-BioNTech
        return 0
    if short.known.rank >= SURE and not all(word.meaning[:1] == "@" for word in extra):
        return 0
    return 1
