"""A name taken apart into words."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from bsnlp_ner.linker.sounds import plain
from bsnlp_ner.linker.words import CACHE, Vocabulary, Word, listed, meant

_LONGEST = 200  # characters; a longer name is linked only to its exact copies
_WORD = re.compile(r"\d+|[^\W\d_]+(?:'[^\W\d_]+)*")
_APOSTROPHE = re.compile("[’ʼ`]")
_DOTTED = re.compile(r"(?:[^\W\d_]\. ?){2,}")
_BRACKETS = re.compile(r"(?<=\w)\W{0,2}\(([^()]+)\)?$")
# Companies keep their legal form, and English titles their small words, in any language.
_FILLERS = ("the", "of", "and", "for", "inc", "ltd", "llc", "plc", "corp", "co", "ag", "gmbh", "nv", "bv", "se", "sa", "www", "com")  # fmt: skip
# These only say what a name is: `agentura Reuters` is Reuters.
REGIONS = frozenset({"state", "region"})
_DESIGNATORS = REGIONS | {"agency", "channel", "city", "company", "group", "newspaper", "river"}


_BODIES = frozenset(
    {"army", "congress", "court", "government", "ministry", "parliament", "police", "prosecution", "representatives", "senate"}
)
ABROAD = frozenset({"european", "international", "nations", "world"})


def is_body(meanings: Sequence[str]) -> bool:
    """Whether these common words name a body that each country has one of."""
    return not _BODIES.isdisjoint(meanings) and ABROAD.isdisjoint(meanings)


@dataclass(slots=True, eq=False)
class Phrase:
    spelling: str  # its plain letters
    key: str  # what inflection, word order and script leave unchanged
    words: tuple[Word, ...] = ()  # without fillers, designators and numbers
    numbers: tuple[str, ...] = ()
    acronym: str = ""  # its capitals, plain, if it is one
    initials: tuple[str, ...] = ()  # acronyms that could stand for it
    designator: str = ""
    country: str = ""  # `US` in `americký Senát`
    generic: bool = False  # of common words only

    @property
    def national(self) -> bool:
        """Whether it names some country's body without saying which: `Senát`."""
        return self.generic and not self.country and is_body([word.meaning for word in self.words])

    def skeletons(self) -> set[str]:
        """The consonants of the whole name, in each reading."""
        spoken = [word.skeletons for word in self.words if word.skeletons]
        if len(spoken) == 1:
            return set(spoken[0])
        return {"".join([keys[reading % len(keys)] for keys in spoken]) for reading in (0, 1)}

    def of(self, country: str) -> "Phrase":
        """As if it named the country: `Senát` becomes `Senát USA`."""
        words = (*self.words, *meant("@" + country))
        key = phrase_key(words, self.numbers)
        return replace(
            self, spelling=self.spelling + "@" + country, key=key, words=words, country=country
        )


def phrase_key(words: Sequence[Word], numbers: Sequence[str]) -> str:
    return " ".join([*sorted([word.stem for word in words]), *numbers])


class Reader:
    """Reads the names of one language."""

    def __init__(self, table: Mapping[str, Any], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.home: str = table.get("country", "")
        self._fillers = frozenset([*_FILLERS, *listed(table, "fillers")])
        self._letters = {name: letter for letter, name in table.get("letter_names", {}).items()}
        self._cached = lru_cache(CACHE)(self._read)

    def read(self, text: str, person: bool) -> Phrase:
        if len(text) > _LONGEST:  # kept out of the cache, which is bounded by count
            return Phrase(text.lower(), text.lower())
        return self._cached(text, person)

    def _read(self, text: str, person: bool) -> Phrase:
        aside = ""
        if text.isalpha():
            tokens = [text.lower()]
        else:
            if "(" in text and (match := _BRACKETS.search(text)):
                text, aside = text[: match.start()], match[1]
            if "." in text and _DOTTED.fullmatch(text):
                text = text.replace(".", "").replace(" ", "")
            tokens = _WORD.findall(_APOSTROPHE.sub("'", text.lower()))
        if not tokens:
            return Phrase(text, text)
        return self._person(tokens) if person else self._thing(text, tokens, aside)

    def _person(self, tokens: list[str]) -> Phrase:
        every = list(map(self.vocabulary.person, tokens))
        words = tuple([word for word in every if not word.number])
        numbers = tuple([word.stem for word in every if word.number])
        spelling = "".join([word.plain for word in every])
        return Phrase(spelling, phrase_key(words, numbers), words, numbers)

    def _thing(self, text: str, tokens: list[str], aside: str) -> Phrase:
        if len(tokens) == 1:
            acronym = _acronym(text)
        elif all(map(self._letters.__contains__, tokens)):  # Би-би-си
            acronym = "".join(map(self._letters.__getitem__, tokens))
            tokens = [acronym]
        else:
            tokens = [token for token in tokens if token not in self._fillers] or tokens
            acronym = _acronym(text.partition("-")[0]) if len(tokens) == 1 else ""
        every = [word for token in tokens for word in self.vocabulary.thing(token)]
        spelling = plain("".join(tokens)) or "".join(tokens)
        expansions = self.vocabulary.expansions
        if acronym:
            if is_body((meanings := expansions.get(tokens[0], "")).split()):  # МИД
                words = meant(meanings)
                return Phrase(spelling, phrase_key(words, ()), words, generic=True)
            return Phrase(spelling, spelling.upper(), (every[0],), acronym=acronym)
        if len(every) == 1:
            word = every[0]
            return Phrase(spelling, word.stem, (word,), generic=word.meaning[:1] > "@")
        words = [word for word in every if not word.number]
        numbers = tuple([word.stem for word in every if word.number])
        initials = {_initials(words), _acronym(aside)}
        designator = country = ""
        for word in list(words):
            if word.text in expansions and word.text.upper() in text:  # Rada UE
                words.remove(word)
                words += meant(expansions[word.text])
        if len(words) > 2:
            words = self._with_countries(words)
        words = list({word.meaning or place: word for place, word in enumerate(words)}.values())
        if any([not word.meaning for word in words]):
            for word in words:
                if word.meaning in _DESIGNATORS and word in (words[0], words[-1]):
                    designator = word.meaning
            words = [word for word in words if not designator or word.meaning != designator]
        countries = [word.meaning[1:] for word in words if word.meaning[:1] == "@"]
        if len(countries) == 1 and len(words) > 1:
            country = countries[0]
            initials.add(_initials([word for word in words if word.meaning[:1] != "@"]))
        return Phrase(
            spelling,
            phrase_key(words, numbers),
            tuple(words),
            numbers,
            initials=tuple(sorted([letters for letters in initials if len(letters) > 1])),
            designator=designator,
            country=country,
            generic=all([word.meaning for word in words]),
        )

    def _with_countries(self, words: list[Word]) -> list[Word]:
        for place in range(len(words) - 1):
            if code := self.vocabulary.country(words[place], words[place + 1]):
                rest = [word for word in words[place + 2 :] if word.meaning != "@" + code]
                return [*words[:place], *meant("@" + code), *rest]
        return words


def _initials(words: Sequence[Word]) -> str:
    return plain("".join([word.text[:1] for word in words]))


def _acronym(word: str) -> str:
    """The plain capitals of `EU`, `PiS` or `MSWiA`; nothing for `BRUSEL` or `BioNTech`."""
    if len(word) > 7 or word.istitle():
        return ""
    letters = "".join(filter(str.isalpha, word))
    capitals = "".join(filter(str.isupper, letters))
    return plain(capitals) if 2 <= len(letters) <= 5 and 2 * len(capitals) > len(letters) else ""
