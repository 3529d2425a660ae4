"""A name taken apart into words, each with the keys that it is compared by."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from bsnlp_ner.linker.sounds import plain, rewriter, skeleton, sound, weighted

LONGEST = 200  # characters; a longer name is linked only to its exact copies
_MIN_STEM = 3
_CACHE = 1 << 15
_WORD = re.compile(r"\d+|[^\W\d_]+(?:['’ʼ`][^\W\d_]+)*")
_DOTTED = re.compile(r"(?:[^\W\d_]\. ?){2,}")
_BRACKETS = re.compile(r"(?<=\w)\W{0,2}\(([^()]+)\)?$")
_NUMERALS = {"ii": "2", "iii": "3", "iv": "4"}
# Companies keep their legal form and English titles their small words in any language.
_FILLERS = frozenset("the of and for inc ltd llc plc corp co ag gmbh sa www com".split())  # noqa: SIM905


class Word(NamedTuple):
    text: str  # lower-cased
    plain: str
    stem: str  # the sound without its ending, or the meaning of a common word
    adjective: bool
    common: bool  # `stem` is a meaning
    readings: tuple[str, ...]  # the ways to say it, weighted
    blocks: tuple[str, ...]  # only names that share one are compared


class Phrase(NamedTuple):
    words: tuple[Word, ...]
    spelling: str  # the plain words in order
    key: str  # what inflection, word order and script leave unchanged
    acronym: bool
    numbers: tuple[str, ...]
    aside: str  # `ЕК` in `Европейска комисия (ЕК)`


class _Endings:
    def __init__(self, endings: Iterable[str]) -> None:
        self._endings = frozenset(endings)
        self._longest = max(map(len, self._endings), default=0)

    def strip(self, word: str) -> str:
        for cut in range(max(_MIN_STEM, len(word) - self._longest), len(word)):
            if word[cut:] in self._endings:
                return word[:cut]
        return word


def _listed(table: Mapping[str, Any], key: str) -> list[str]:
    return list(table.get(key, "").split())


class Reader:
    """Reads the names of one language, by the `[linker]` table of its file."""

    def __init__(
        self, table: Mapping[str, Any], meanings: Mapping[str, str], say: Callable[[str], str]
    ) -> None:
        self._letters = rewriter(table.get("letters", {}))
        self._endings = _Endings(_listed(table, "endings"))
        self._adjectives = _Endings(
            suffix + ending
            for suffix in _listed(table, "adjectives")
            for ending in ["", *_listed(table, "endings")]
        )
        self._feminine = _Endings(_listed(table, "feminine"))
        self._fillers = _FILLERS.union(_listed(table, "fillers"))
        self._learned = meanings
        self._say = say
        words: Mapping[str, str] = table.get("words", {})
        self._meanings = {
            start: meaning for meaning, starts in words.items() for start in starts.split()
        }
        self._english = frozenset(words)
        self.word = lru_cache(_CACHE)(self._word)
        self.phrase = lru_cache(_CACHE)(self._phrase)

    def read(self, text: str, person: bool) -> Phrase:
        if len(text) > LONGEST:  # past the cache, too, which is bounded by count
            return Phrase((), text.lower(), text.lower(), False, (), "")
        return self.phrase(text, person)

    def sound(self, word: str) -> str:
        return sound(plain(self._letters(word)))

    def root(self, word: str) -> str:
        """A lower-case word without its ending and adjective suffix."""
        root = self._adjectives.strip(word)
        return root if root != word else self._endings.strip(word)

    def _phrase(self, text: str, person: bool) -> Phrase:
        aside = ""
        if "(" in text and (match := _BRACKETS.search(text)):
            text, aside = text[: match.start()], match[1]
        if "." in text and _DOTTED.fullmatch(text):
            text = text.replace(".", "").replace(" ", "")
        tokens = _WORD.findall(text.lower())
        if len(tokens) > 1 and not person:
            tokens = [token for token in tokens if token not in self._fillers] or tokens
        if not tokens:
            return Phrase((), text, text, False, (), "")
        acronym = len(tokens) == 1 and not person and _is_acronym(text.strip("\"'«»„“”"))
        words = tuple([self.word(token, person, acronym) for token in tokens])
        key = " ".join(sorted([word.stem + "'" * word.adjective for word in words]))
        numbers = tuple([word.stem for word in words if word.stem.isdigit()])
        spelling = " ".join([word.plain for word in words])
        return Phrase(words, spelling, key, acronym, numbers, aside)

    def _word(self, text: str, person: bool, acronym: bool) -> Word:
        spelt = plain(text) or text
        if acronym:
            # Letter by letter, so that AP and АП meet but PSP and PPS do not.
            return Word(text, spelt, spelt.upper(), False, False, (weighted(sound(spelt)),), ())
        spelt = _NUMERALS.get(spelt, spelt)
        if spelt.isdigit():
            return Word(text, spelt, spelt, False, False, (spelt,), ())
        bare = self._feminine.strip(text) if person else text
        adjective = not person and self._adjectives.strip(text) != text
        root = self._endings.strip(bare) if person else self.root(text)
        stem = self.sound(root) or spelt
        keys = {stem, self.sound(bare)}
        if bare[:1] < "ɐ":  # Latin script: perhaps a foreign word
            foreign = plain(bare)
            keys |= {sound(foreign), self._say(foreign)}
        meaning = None if person else self._meaning(text, stem)
        blocks = {skeleton(key)[:3] or key for key in keys}
        return Word(
            text,
            spelt,
            meaning or stem,
            adjective and not meaning,
            meaning is not None,
            tuple(map(weighted, keys)),
            (meaning,) if meaning else tuple(blocks),
        )

    def _meaning(self, text: str, stem: str) -> str | None:
        if text in self._english:
            return text
        for start in (text, self._endings.strip(text), self.root(text)):
            if meaning := self._meanings.get(start):
                return meaning
        return self._learned.get(stem)


def _is_acronym(word: str) -> bool:
    """`EU`, `MSWiA` and `PiS` are; `BRUSEL` and `BioNTech` are not."""
    return 2 <= len(word) <= 5 and 2 * sum(map(str.isupper, word)) > len(word)
