"""A rough Latin spelling and stem that the Slavic languages share.

`Варшаве`, `Warszawy` and `Varšavou` all become `varsav`, so what is learned of a word in one
language and case serves the others. Trained models hold these stems: a change here is a new
model format.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from bsnlp_ner.language import Language
from bsnlp_ner.tagger.hashing import Hashes, Lines

_LETTERS = {
    **dict(zip("абвгґдеёэєжзиійїы", "abvggdeeeezziiiii", strict=True)),
    **dict(zip("клмнопрстуфхцчшщъ", "klmnoprstufhccssu", strict=True)),
    **dict(zip("ђјљњћџѓќѕўłđøıwqjy", "dilncdgkzuldoivkii", strict=True)),
    **{"ю": "iu", "я": "ia", "x": "ks", "ß": "s", "ь": "", "'": ""},
    **dict.fromkeys("123456789", "0"),
}  # fmt: skip
_DIGRAPHS = (
    *[("sz", "s"), ("cz", "c"), ("rz", "r"), ("sh", "s"), ("zh", "z"), ("ch", "h"), ("kh", "h")],
    *[("ph", "f"), ("th", "t"), ("ck", "k"), ("ie", "e")],
    *[(letter * 2, letter) for letter in "iflmnprst"],
)
# Case endings and possessive suffixes, less their last vowels. Two may go, so that `Amsterdam` and
# `Amsterdamem` meet.
_ENDINGS = ("am", "ah", "om", "em", "im", "ih", "eh", "oh", "ov", "ev", "eg", "og")


def _plain(letter: str) -> str:
    bare = unicodedata.normalize("NFD", letter)[0]
    return _LETTERS.get(letter, _LETTERS.get(bare, bare))


_PLAIN = [_plain(chr(code)) for code in range(0x500)]


def romanize(lower: str) -> str:
    plain = lower.translate(_PLAIN)
    for digraph, letter in _DIGRAPHS:
        plain = plain.replace(digraph, letter)
    return plain


@cache
def _ending(language: Language | None) -> re.Pattern[str]:
    """Matches backwards, where every ending follows a newline and so is quickly found."""
    articles = language.tagger.get("articles", ()) if language else ()
    article = "|".join(sorted((romanize(word)[::-1] for word in articles), key=len, reverse=True))
    ending = "|".join(ending[::-1] for ending in _ENDINGS)
    optional_article = f"(?:(?:{article})(?=....))?" if article else ""
    return re.compile(f"\n({optional_article}[aeiou]*(?:(?:{ending})[aeiou]*){{0,2}}(?=...)|)")


def stem(plain: str, lines: Lines, language: Language | None) -> Hashes:
    """The hash of the stem, of three letters or more, of each of the `lines` of romanized text."""
    cut = np.fromiter(map(len, _ending(language).findall(plain[::-1])), np.intp)[::-1]
    return lines.prefix(lines.ends - lines.starts - cut)


def stems_of(words: Sequence[str], language: Language | None = None) -> Hashes:
    plain = romanize("".join(f"{word}\n" for word in words).lower())
    return stem(plain, Lines(plain), language)
