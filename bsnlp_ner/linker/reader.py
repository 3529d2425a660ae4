"""From the text of a name to its phrase, by the rules of one language."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from bsnlp_ner.linker.phrases import Phrase, is_body, phrase_key
from bsnlp_ner.linker.sounds import CACHE, letters, plain, unmixed
from bsnlp_ner.linker.words import Vocabulary, Word, listed, meant

LONGEST = 200  # characters; a longer name is linked only to its exact copies
_WORD = re.compile(r"\d+|[^\W\d_]+(?:'[^\W\d_]+)*")
_APOSTROPHE = re.compile("[’ʼ`]")
_DOTTED = re.compile(r"(?:[^\W\d_]\. ?){2,}")
_ASIDE = re.compile(r"(?<=\w)\W{0,2}\(([^()]+)\)?$")  # Европейска комисия (ЕК)
_LAST_NUMERALS = {"I": "1", "V": "5", "X": "10"}  # elsewhere `i` and `v` are Slavic words
# Companies keep their legal form, and English titles their small words, in any language.
_FILLERS = "the of and for inc ltd llc plc corp co ag gmbh nv bv se sa www com"
REGIONS = frozenset({"state", "region"})
# These only say what a name is: `agentura Reuters` is Reuters.
_DESIGNATORS = REGIONS | {"agency", "channel", "city", "company", "group", "newspaper", "river"}


class Reader:
    def __init__(self, table: Mapping[str, Any], vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.home: str = table.get("country", "")
        self._fillers = frozenset(_FILLERS.split() + listed(table, "fillers"))
        self._letters = {name: letter for letter, name in table.get("letter_names", {}).items()}
        self._cached = lru_cache(CACHE)(self._read)

    def read(self, text: str, person: bool) -> Phrase:
        if len(text) > LONGEST:  # kept out of the cache, which is bounded by count
            return Phrase(text.lower(), text.lower())
        return self._cached(text, person)

    def _read(self, text: str, person: bool) -> Phrase:
        text, aside = unmixed(text), ""
        if text.isalpha() and "ʼ" not in text:
            tokens = [text]
        else:
            if "(" in text and (match := _ASIDE.search(text)):
                text, aside = text[: match.start()], match[1]
            if "." in text and _DOTTED.fullmatch(text):
                text = text.replace(".", "").replace(" ", "")
            tokens = _WORD.findall(_APOSTROPHE.sub("'", text))
        if not tokens:
            return Phrase(text, text)
        if len(tokens) > 1:
            tokens[-1] = _LAST_NUMERALS.get(tokens[-1], tokens[-1])
        if person:
            return self._person(tokens)
        if len(tokens) == 1:
            return self._single(tokens[0])
        if all(token.lower() in self._letters for token in tokens):  # Би-би-си
            return self._single("".join([self._letters[token.lower()] for token in tokens]).upper())
        # The A of `A380` is no filler, and the u of `SAD-u` is one.
        kept = [
            t for t in tokens if t.lower() not in self._fillers or (t.isupper() and len(t) == 1)
        ]
        if len(kept) == 2 and _acronym(kept[0]) and f"{kept[0]}-{kept[1]}" == text:
            kept = kept[:1] if kept[1] in self.vocabulary.endings.all else kept
        if len(kept) == 1:
            return self._single(kept[0])
        return self._several(kept or tokens, {_initials(tokens), _acronym(aside)})

    def _person(self, tokens: list[str]) -> Phrase:
        every = [self.vocabulary.person(token.lower()) for token in tokens]
        words, numbers = _without_numbers(every)
        if all(len(word.text) == 1 for word in words[1:]):  # Путин В. В.
            words = words[1:] + words[:1]
        key = phrase_key(words, numbers) + " ♀" * words[-1].feminine
        return Phrase("".join([word.plain for word in every]), key, tuple(words), numbers)

    def _single(self, token: str) -> Phrase:
        lower = token.lower()
        words = self.vocabulary.thing(lower)
        spelling = plain(lower) or lower
        if acronym := _acronym(token):
            meanings = self.vocabulary.expansions.get(lower, "")
            if not is_body(meanings):
                return Phrase(spelling, letters(lower).upper(), words[:1], acronym=acronym)
            words = meant(meanings)  # МИД
        generic = bool(words[0].meaning) and not words[0].country
        return Phrase(spelling, phrase_key(words), words, generic=generic)

    def _several(self, tokens: list[str], initials: set[str]) -> Phrase:
        spelling = "".join(tokens).lower()
        words, numbers = _without_numbers(self._words(tokens))
        initials.add(_initials([token for token in tokens if not token.isdigit()]))
        designator = country = ""
        generic = all(word.meaning for word in words)
        if not generic:
            for end in (words[-1], words[0]):
                designator = end.meaning if end.meaning in _DESIGNATORS else designator
            words = [word for word in words if not designator or word.meaning != designator]
            if len(words) == 1 and words[0].text.upper() in tokens and not numbers:
                return self._single(words[0].text.upper())  # agentura AFP
        countries = [word.country for word in words if word.country]
        if len(countries) == 1 and len(words) > 1:
            country = countries[0]
            initials.add(_initials([word.text for word in words if not word.country]))
        return Phrase(
            plain(spelling) or spelling,
            phrase_key(words, numbers),
            tuple(words),
            numbers,
            initials=tuple(sorted([found for found in initials if len(found) > 1])),
            designator=designator,
            country=country,
            generic=generic,
        )

    def _words(self, tokens: list[str]) -> list[Word]:
        """With acronyms and countries spelt out in meanings, each meaning once."""
        countries, expansions = self.vocabulary.countries, self.vocabulary.expansions
        words: list[Word] = []
        for token in tokens:
            lower = token.lower()
            if token.isupper() and token in countries:  # Senát USA
                words += meant("@" + countries[token])
            elif token.isupper() and lower in expansions:  # Rada UE
                words += meant(expansions[lower])
            else:
                words += self.vocabulary.thing(lower)
                pair = " ".join([word.stem for word in words[-2:]])
                if len(tokens) > 2 and len(words) > 1 and pair in countries:
                    words[-2:] = meant("@" + countries[pair])  # Senát Spojených států
        return list({word.meaning or place: word for place, word in enumerate(words)}.values())


def _without_numbers(every: list[Word]) -> tuple[list[Word], tuple[str, ...]]:
    if words := [word for word in every if not word.number]:
        return words, tuple([word.stem for word in every if word.number])
    return every, ()


def _initials(tokens: Sequence[str]) -> str:
    return letters("".join([token[:1] for token in tokens]))


def _acronym(word: str) -> str:
    """The plain capitals of `EU`, `PiS` or `MSWiA`; nothing for `BRUSEL` or `BioNTech`."""
    if not 2 <= len(word) <= 5 or word.istitle():
        return ""
    capitals = "".join(filter(str.isupper, word))
    return letters(capitals) if 2 * len(capitals) > len(word) else ""
