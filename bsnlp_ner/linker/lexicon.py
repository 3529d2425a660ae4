"""What training leaves for the linker: known names, word correspondences and pronunciations."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import marisa_trie
import orjson

from bsnlp_ner.language import Language
from bsnlp_ner.linker.phrases import Phrase, Reader
from bsnlp_ner.linker.sounds import english

ALIASES = "linker/aliases.marisa"
SPOKEN = "linker/spoken.marisa"
MEANINGS = "linker/meanings.json"

# An alias's rank: how surely the name means the entity. The user's own corpus has the last word.
GUESS, LIKELY, SURE, USERS = 2, 4, 7, 20


class Alias(NamedTuple):
    key: str  # a phrase's spelling, or "~" and its key
    lang: str  # "" for any
    type: str
    rank: int
    entity: str


class Known(NamedTuple):
    entity: str
    rank: int


UNKNOWN = Known("", 0)


def kind(type: str) -> str:
    """Names of one kind can be one entity: taggers waver between ORG and PRO for `Twitter`."""
    return "" if type in ("LOC", "ORG", "EVT", "PRO", "MISC") else type


def alias_keys(phrase: Phrase) -> tuple[str, str]:
    return phrase.spelling.replace(" ", ""), "~" + phrase.key


def pack_aliases(aliases: Iterable[Alias]) -> bytes:
    return bytes(marisa_trie.Trie(sorted({"\t".join(map(str, row)) for row in aliases})).tobytes())


def pack_spoken(spoken: Mapping[str, str]) -> bytes:
    return bytes(
        marisa_trie.BytesTrie((word, spoken[word].encode()) for word in sorted(spoken)).tobytes()
    )


class Lexicon:
    def __init__(self, files: Mapping[str, bytes], languages: Mapping[str, Language]) -> None:
        self._languages = languages
        self._aliases = marisa_trie.Trie([])
        if ALIASES in files:
            self._aliases.frombytes(files[ALIASES])
        self._spoken = marisa_trie.BytesTrie([])
        if SPOKEN in files:
            self._spoken.frombytes(files[SPOKEN])
        self._meanings = orjson.loads(files.get(MEANINGS, b"{}"))
        self._readers: dict[str, Reader] = {}

    def reader(self, lang: str) -> Reader:
        if lang not in self._readers:
            table = self._languages[lang].linker if lang in self._languages else {}
            self._readers[lang] = Reader(table, self._meanings.get(lang, {}), self._say)
        return self._readers[lang]

    def _say(self, word: str) -> str:
        listed = self._spoken.get(word)
        return listed[0].decode() if listed else english(word)

    def aliases(self, prefix: str = "") -> Iterator[Alias]:
        for row in self._aliases.keys(prefix):
            key, lang, type, rank, entity = row.split("\t")
            yield Alias(key, lang, type, int(rank), entity)

    def find(self, phrase: Phrase, lang: str, type: str) -> Known:
        """The entity that a name is known to stand for. Its own language and type count most."""
        if not phrase.words:
            return UNKNOWN
        best = (0, "")
        for key, exact in zip(alias_keys(phrase), (True, False), strict=True):
            for alias in self.aliases(key + "\t"):
                if kind(alias.type) != kind(type):
                    continue
                rank = alias.rank - 2 * (not exact) - 2 * (alias.lang not in (lang, ""))
                if alias.type != type:
                    rank -= 3 if "LOC" in (type, alias.type) else 1
                best = max(best, (rank, alias.entity))
            if best[0] >= SURE:
                break
        return Known(best[1], best[0]) if best[0] >= GUESS else UNKNOWN
