"""What training leaves for the linker: known names, word correspondences and pronunciations."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import marisa_trie
import orjson

from bsnlp_ner.language import Language
from bsnlp_ner.linker.phrases import REGIONS, Phrase, Reader
from bsnlp_ner.linker.sounds import english
from bsnlp_ner.linker.words import CACHE, Vocabulary

ALIASES = "linker/aliases.marisa"
SPOKEN = "linker/spoken.marisa"
TABLES = "linker/tables.json"

# An alias's rank says how surely the name means the entity. The user's corpus has the last word.
GUESS, LIKELY, SURE, USERS = 2, 4, 7, 20
# Two finer types of alias: the state of Washington as against the city, and `Polacy`.
REGION, PEOPLE = "LOC:region", "PER:people"


class Alias(NamedTuple):
    key: str  # a phrase's spelling, or "~" and its key
    lang: str  # "" for any
    type: str
    rank: int
    entity: str


class Known(NamedTuple):
    rank: int
    entity: str
    people: bool = False


UNKNOWN = Known(0, "")
_THINGS = dict.fromkeys(["LOC", "ORG", "EVT", "PRO", "MISC"], "")


def kind(type: str) -> str:
    """Names of one kind can be one entity: taggers waver between ORG and PRO for `Twitter`."""
    return _THINGS.get(type, type)


def alias_keys(phrase: Phrase) -> tuple[str, str]:
    return phrase.spelling, "~" + phrase.key


def pack_aliases(aliases: Iterable[Alias]) -> bytes:
    return bytes(marisa_trie.Trie(sorted({"\t".join(map(str, row)) for row in aliases})).tobytes())


def pack_spoken(spoken: Mapping[str, str]) -> bytes:
    return bytes(marisa_trie.Trie([f"{word}\t{spoken[word]}" for word in sorted(spoken)]).tobytes())


def _trie(data: bytes | None) -> Any:
    trie = marisa_trie.Trie([])
    return trie.frombytes(data) if data else trie


class Lexicon:
    """The tables are `countries` (code to entity), `country_words` (by language, stem to code),
    `translations` (stem to stems) and `renamed` (entity to the ID that the user's corpus has)."""

    def __init__(self, files: Mapping[str, bytes], languages: Mapping[str, Language]) -> None:
        self._languages = languages
        self._aliases = _trie(files.get(ALIASES))
        self._spoken = _trie(files.get(SPOKEN))
        self.tables: dict[str, Any] = orjson.loads(files.get(TABLES, b"{}"))
        self._renamed: dict[str, str] = self.tables.get("renamed", {})
        self._countries: dict[str, str] = self.tables.get("countries", {})
        self.codes = {self._renamed.get(name, name): code for code, name in self._countries.items()}
        self._readers: dict[str, Reader] = {}
        self._say = lru_cache(CACHE)(self._pronounce)
        self._rows = lru_cache(CACHE)(self.aliases)
        self.find = lru_cache(CACHE)(self._find)

    def reader(self, lang: str) -> Reader:
        if lang not in self._readers:
            table = self._languages[lang].linker if lang in self._languages else {}
            countries = self.tables.get("country_words", {}).get(lang, {})
            expansions = self.tables.get("expansions", {}).get(lang, {})
            words = Vocabulary(table, countries, expansions, self.tables.get("translations", {}), self._say)
            self._readers[lang] = Reader(table, words)
        return self._readers[lang]

    def aliases(self, key: str | None = None) -> list[Alias]:
        """Those with this key, or all."""
        rows = [row.split("\t") for row in self._aliases.keys("" if key is None else key + "\t")]
        return [Alias(key, lang, type, int(rank), entity) for key, lang, type, rank, entity in rows]

    def _pronounce(self, word: str) -> str:
        listed = self._spoken.keys(word + "\t")
        return str(listed[0][len(word) + 1 :]) if listed else english(word)

    def _find(self, phrase: Phrase, lang: str, type: str) -> Known:
        """The entity that a name is known to stand for. Its own language and type count most."""
        if not phrase.words:
            return UNKNOWN
        best = (GUESS - 1, "", False)
        wanted = kind(type)
        for doubt, key in enumerate(alias_keys(phrase)):
            for _, own_lang, own_type, rank, entity in self._rows(key):
                if people := own_type == PEOPLE:
                    own_type = "PER"
                elif own_type == REGION:
                    own_type = "LOC"
                    rank += 5 * (phrase.designator in REGIONS)
                if own_type != type:
                    if kind(own_type) != wanted:
                        continue
                    rank -= 5 if "LOC" in (type, own_type) else 1
                rank -= 2 * doubt + 2 * (own_lang not in (lang, ""))
                best = max(best, (rank, entity, people))
            if best[0] >= SURE:
                break
        if best[0] < SURE and type == "PER" and len(phrase.words) == 1:
            code = self.reader(lang).vocabulary.people(phrase.words[0].text)
            if code in self._countries:
                best = (SURE - 1, self._countries[code], True)
        rank, entity, people = best
        return Known(rank, self._renamed.get(entity, entity), people) if rank >= GUESS else UNKNOWN
