"""One word of a name, with the keys that it is compared by."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from bsnlp_ner.linker.sounds import CACHE, Letters, is_latin, plain, skeleton, sound, weighted

_MIN_STEM = 3
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4", "vi": "6", "vii": "7", "viii": "8"}
_GENERATIONS = {
    "jr": "junior",
    "junior": "junior",
    "sr": "senior",
    "senior": "senior",
    "second": "2",
}


@dataclass(slots=True, eq=False)
class Word:
    text: str  # lower-cased
    plain: str
    stem: str  # its meaning if it has one, else its sound without the ending
    meaning: str = ""  # a common word in English, or "@" and a country's code
    number: bool = False  # sets a name apart: Nord Stream 2, Martin Luther King Jr.
    feminine: bool = False
    translated: bool = False  # its meaning comes from the language's word table
    sounds: tuple[str, ...] = ()  # weighted, as the language reads it
    foreign: tuple[str, ...] = ()  # weighted, as a Cyrillic text may transcribe it
    skeletons: tuple[str, ...] = ()
    roots: tuple[str, ...] = ()  # the sounds of the places whose people it could name
    translations: frozenset[str] = frozenset()  # stems

    @property
    def country(self) -> str:
        return self.meaning[1:] if self.meaning[:1] == "@" else ""


class Endings:
    def __init__(self, endings: Iterable[str]) -> None:
        self.all = frozenset(endings)
        self._longest = max(map(len, self.all), default=0)

    def cuts(self, word: str) -> list[str]:
        return [word[:cut] for cut in range(_MIN_STEM, len(word)) if word[cut:] in self.all]

    def strip(self, word: str) -> str:
        for cut in range(max(_MIN_STEM, len(word) - self._longest), len(word)):
            if word[cut:] in self.all:
                return word[:cut]
        return word


def meant(meanings: str) -> tuple[Word, ...]:
    """Words that the name implies but does not spell."""
    return tuple([Word("", "", meaning, meaning) for meaning in meanings.split()])


def listed(table: Mapping[str, Any], key: str) -> list[str]:
    return list(table.get(key, "").split())


class Vocabulary:
    """The words of one language, by the `[linker]` table of its file and what training learned."""

    def __init__(
        self,
        table: Mapping[str, Any],
        countries: Mapping[str, str],
        expansions: Mapping[str, str],
        translations: Mapping[str, list[str]],
        say: Callable[[str], str],
    ) -> None:
        self.sound = Letters(table.get("letters", {})).sound
        self.endings = Endings(listed(table, "endings"))
        self.adjectives = Endings(listed(table, "adjectives"))
        self._feminine = Endings(listed(table, "feminine"))
        self._peoples = tuple(sorted(listed(table, "peoples"), key=len))
        self.countries = countries
        self.expansions = expansions
        self._translations = translations
        self._say = say
        words: Mapping[str, str] = table.get("words", {})
        self._english = frozenset(words)
        rows = [(word, meaning) for meaning in words for word in listed(words, meaning)]
        # `zdrowie` loses more than `zdrowia` does, so each way to cut a listed word counts.
        self._meanings = {
            stem: meaning for word, meaning in rows for stem in self.endings.cuts(word)
        }
        self._meanings |= {self.endings.strip(word): meaning for word, meaning in rows}
        self._compounds: Mapping[str, str] = table.get("compounds", {})
        self._prefixes = tuple(self._compounds)
        self._clipped = {
            stem[:size]: meaning
            for stem, meaning in self._meanings.items()
            if " " not in meaning
            for size in (3, 4, 5)
        }
        self.person = lru_cache(CACHE)(self._person)
        self.thing = lru_cache(CACHE)(self._thing)

    def is_adjective(self, text: str) -> bool:
        return self.endings.strip(text).endswith(tuple(self.adjectives.all))

    def people(self, text: str) -> str:
        """The code of the country whose people the word names: `Japonci`, `российский`."""
        stem = self.endings.strip(text)
        if stem in self.countries and self.is_adjective(text):
            return self.countries[stem]
        codes = [self.countries.get(plain(root) + "-") for root in self._roots(text)]
        return next(filter(None, codes), "")

    def _roots(self, text: str) -> list[str]:
        return [text[: -len(ending)] for ending in self._peoples if text.endswith(ending)]

    def members(self, text: str) -> bool:
        """Whether the word names a party by its members: `konzervativci`."""
        return self._meanings.get(self.endings.strip(text), "").endswith(" party")

    def _person(self, text: str) -> Word:
        spelt = plain(text) or text
        mark = _NUMERALS.get(spelt) or _GENERATIONS.get(
            self._meanings.get(self.endings.strip(text), spelt)
        )
        if mark or spelt.isdigit():
            return Word(text, spelt, mark or spelt, number=True)
        bare = self._feminine.strip(text)
        word = self._word(text, spelt, bare, self.endings.strip(bare))
        if bare != text:  # `Zaharova` may be Mrs Zahar or Захарова
            word.feminine = True
            word.sounds += (weighted(self.sound(text)),)
        if text.endswith(self._peoples):
            sounds = [self.sound(root) for root in self._roots(text)]
            word.roots = tuple(
                [root for root in (*sounds, sounds[-1][:-1] if sounds else "") if len(root) > 3]
            )
        return word

    def _thing(self, text: str) -> tuple[Word, ...]:
        """Two words for a compound such as `Еврокомиссия`, else one."""
        spelt = plain(text) or text
        if (number := _NUMERALS.get(spelt, spelt)).isdigit():
            return (Word(text, number, number, number=True, sounds=(number,)),)
        stem = self.endings.strip(text)
        root = self.adjectives.strip(stem)
        word = self._word(text, spelt, text, root)
        meanings = map(self._meanings.get, [stem, *self.endings.cuts(text)])
        meaning = text if text in self._english else next(filter(None, meanings), None)
        if code := self.countries.get(stem) or (
            root != stem and self.countries.get(plain(root) + "-")
        ):
            meaning = meaning or "@" + code
        meaning = meaning or self._meanings.get(root)
        if meaning and " " in meaning:
            return meant(meaning)
        if meaning:
            word.stem = word.meaning = meaning
            word.translated = not (word.country or spelt.startswith(meaning))
        elif text.startswith(self._prefixes) and (parts := self._parts(text)):
            return parts
        elif root != stem:
            word.stem += "'"  # keeps `Moskovská` from `Moskva`
        word.translations = frozenset(self._translations.get(word.stem, ()))
        return (word,)

    def _parts(self, text: str) -> tuple[Word, ...]:
        for prefix, first in self._compounds.items():
            rest = text.removeprefix(prefix)
            stem = self.endings.strip(rest)
            if rest != text and (second := self._meanings.get(stem) or self._clipped.get(stem)):
                return (
                    Word(prefix, plain(prefix), first, first),
                    Word(rest, plain(rest), second, second),
                )
        return ()

    def _word(self, text: str, spelt: str, bare: str, root: str) -> Word:
        whole = self.sound(bare) or bare
        stem = whole if root == bare else self.sound(root) or root
        weight, bones = _forms(whole)
        stem_weight, stem_bones = _forms(stem)
        word = Word(text, spelt, stem)
        # A shorter stem would resemble too much.
        word.sounds = (weight,) if stem == whole or len(stem) < 4 else (weight, stem_weight)
        word.skeletons = (stem_bones, bones)
        if is_latin(text):  # Latin script keeps foreign spelling
            latin = spelt if bare == text else plain(bare)
            (said, said_bones), (read, read_bones) = _forms(self._say(latin)), _forms(sound(latin))
            word.foreign = (said, read)
            word.skeletons = (stem_bones, said_bones, read_bones, bones)
        return word


@lru_cache(CACHE)
def _forms(key: str) -> tuple[str, str]:
    return weighted(key), skeleton(key)
