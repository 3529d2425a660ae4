"""What training leaves for the linker: known names, word correspondences and pronunciations."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import marisa_trie
import orjson

from bsnlp_ner.language import Language
from bsnlp_ner.linker.phrases import Phrase
from bsnlp_ner.linker.reader import LONGEST, REGIONS, Reader
from bsnlp_ner.linker.sounds import CACHE, english, plain
from bsnlp_ner.linker.words import Vocabulary

FILES = _ALIASES, _SPOKEN, _TABLES = (
    "linker/aliases.marisa",
    "linker/spoken.marisa",
    "linker/tables.json",
)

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
_DOUBT = 2
_COARSE = {REGION: "LOC", PEOPLE: "PER"}
_THINGS = dict.fromkeys(["LOC", "ORG", "EVT", "PRO", "MISC"], "")


def kind(type: str) -> str:
    """Names of one kind can be one entity: taggers waver between ORG and PRO for `Twitter`."""
    return _THINGS.get(type, type)


def alias_keys(phrase: Phrase) -> tuple[str, str]:
    return phrase.spelling, "~" + phrase.key


def pack(
    *,
    aliases: Iterable[Alias] | None = None,
    spoken: Mapping[str, str] | None = None,
    tables: Mapping[str, Any] | None = None,
) -> dict[str, bytes]:
    """The files that hold the given parts of a lexicon."""
    files = {}
    for name, rows in ((_ALIASES, aliases), (_SPOKEN, spoken and spoken.items())):
        if rows is not None:
            lines = sorted({"\t".join(map(str, row)) for row in rows})
            files[name] = marisa_trie.Trie(lines).tobytes()
    if tables is not None:
        files[_TABLES] = orjson.dumps(tables, option=orjson.OPT_SORT_KEYS)
    return files


def _trie(data: bytes | None) -> Any:
    trie = marisa_trie.Trie([])
    return trie.frombytes(data) if data else trie


class Lexicon:
    """Aliases, pronunciations and these tables:

    - `countries`: a country's code to its entity;
    - `country_words`: by language, a stem to a country's code;
    - `expansions`: by language, an acronym to its common words;
    - `translations`: a stem to those that correspond to it;
    - `renamed`: an entity to the ID that it has in the user's corpus.
    """

    def __init__(self, files: Mapping[str, bytes], languages: Mapping[str, Language]) -> None:
        self._languages = languages
        self._aliases = _trie(files.get(_ALIASES))
        self._spoken = _trie(files.get(_SPOKEN))
        self.tables: dict[str, Any] = orjson.loads(files.get(_TABLES, b"{}"))
        self.renamed: dict[str, str] = self.tables.get("renamed", {})
        self._countries: dict[str, str] = self.tables.get("countries", {})
        self.codes = {self.renamed.get(name, name): code for code, name in self._countries.items()}
        self._readers: dict[str, Reader] = {}
        self._say = lru_cache(CACHE)(self._pronounce)
        self._rows = lru_cache(CACHE)(self.aliases)
        self.find = lru_cache(CACHE)(self._find)

    def reader(self, lang: str) -> Reader:
        if lang not in self._readers:
            table = self._languages[lang].linker if lang in self._languages else {}
            countries = self.tables.get("country_words", {}).get(lang, {})
            expansions = self.tables.get("expansions", {}).get(lang, {})
            words = Vocabulary(
                table, countries, expansions, self.tables.get("translations", {}), self._say
            )
            self._readers[lang] = Reader(table, words)
        return self._readers[lang]

    def read(self, text: str, lang: str, type: str) -> tuple[str, Phrase]:
        """A name's phrase and the type that it is linked as: `konzervativci` are their party."""
        reader = self.reader(lang)
        if type == "PER" and reader.vocabulary.members(text.lower()):
            type = "ORG"
        return type, reader.read(text, type == "PER")

    def aliases(self, key: str | None = None) -> list[Alias]:
        """Those with this key, or all."""
        found = []
        for row in self._aliases.keys("" if key is None else key + "\t"):
            own_key, lang, type, rank, entity = row.split("\t")
            found.append(Alias(own_key, lang, type, int(rank), entity))
        return found

    def _pronounce(self, word: str) -> str:
        listed = self._spoken.keys(word + "\t")
        return str(listed[0][len(word) + 1 :]) if listed else english(word)

    def _find(self, phrase: Phrase, lang: str, type: str) -> Known:
        """The entity that a name is known to stand for."""
        if not phrase.words:
            return UNKNOWN
        spelling, key = alias_keys(phrase)
        region = phrase.designator in REGIONS
        best = self._best(spelling, lang, type, region, 0)
        if best.rank < SURE:
            best = max(best, self._best(key, lang, type, region, _DOUBT))
        if best.rank < SURE and type == "PER" and len(phrase.words) == 1:
            code = self.reader(lang).vocabulary.people(phrase.words[0].text)
            if entity := self._countries.get(code):
                return Known(SURE - 1, self.renamed.get(entity, entity), people=True)
        return best

    def find_form(self, form: str, lang: str, type: str, by_base: Known) -> Known:
        """What training saw this very form mean, if that is surer than what its base form says."""
        if by_base.rank >= SURE or len(form) > LONGEST:
            return by_base
        known = self._best(plain(form), lang, type, False, 0)
        return known if known.rank > SURE else by_base

    def _best(self, key: str, lang: str, type: str, region: bool, doubt: int) -> Known:
        """The alias of the highest rank, less what another language or type takes off it."""
        best = UNKNOWN
        for alias in self._rows(key):
            rank = alias.rank + 5 * (region and alias.type == REGION)
            if (own := _COARSE.get(alias.type, alias.type)) != type:
                if kind(own) != kind(type):
                    continue
                rank -= 5 if "LOC" in (type, own) else 1
            rank -= doubt + _DOUBT * (alias.lang not in (lang, ""))
            if rank >= GUESS:
                entity = self.renamed.get(alias.entity, alias.entity)
                best = max(best, Known(rank, entity, alias.type == PEOPLE))
        return best
