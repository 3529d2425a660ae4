"""Transliteration into sound-alike keys, on which `Вучич` and `Vučić` meet."""

import re
from collections.abc import Mapping

from unidecode import unidecode

# Letter rules and unidecode both write English-like digraphs. Here each sound gets one letter, and
# sounds that languages trade for one another get the same: Гілларі, Хиллари.
_DIGRAPHS = {
    **{
        "shch": "st",
        "sch": "s",
        "sh": "s",
        "zh": "z",
        "dzh": "z",
        "dz": "z",
        "tch": "c",
        "ch": "c",
    },
    **{"ts": "c", "tz": "c", "kh": "g", "gh": "g", "ph": "f", "th": "t", "ck": "k", "c": "k"},
    **{"qu": "kv", "x": "ks", "ce": "ce", "ci": "ci", "cy": "ci", "eu": "ev", "au": "av"},
}
_DIGRAPH = re.compile("|".join(sorted(_DIGRAPHS, key=len, reverse=True)))
_SINGLES = bytes.maketrans(b"hqwyj", b"gkvii")
_REPEATED = re.compile(r"([a-z])(?=\1)|i(?=i*e)")
_ENGLISH = {
    "igh": "ai",
    "tion": "shn",
    "c(?=[eiy])": "s",
    "ch(?=[rln])": "k",
    "j|dg|g(?=e)": "dzh",
    "i(?<![aeiou]i)(?=[^aeiour]es?$)": "ai",
    "a(?<![aeiou]a)(?=[^aeiour]es?$)": "ei",
    "e(?<=..[^aeiou]e)(?=s?$)": "",
    "e[ea]": "i",
    "oo|(?<=y)ou": "u",
    "ew": "iu",
    "h(?<=[aeiou]h)(?![aeiouy])": "",
    "wh?": "u",
}
_ENGLISH_RULE = re.compile("|".join(f"({pattern})" for pattern in _ENGLISH))
_ENGLISH_SOUNDS = ["", *_ENGLISH.values()]
_SKELETON = bytes.maketrans(b"bdgcz", b"ptkss")
_KINDS = {"bp": "P", "fv": "F", "dt": "T", "gk": "K", "csz": "S"}
_WEIGHTED = [chr(code) * 3 for code in range(128)]
for _letters, _kind in _KINDS.items():
    for _letter in _letters:
        _WEIGHTED[ord(_letter)] = _kind + _kind + _letter
for _letter in "aeiou":
    _WEIGHTED[ord(_letter)] = "A" + _letter
_WEIGHTED[ord("v")] = "Fuv"  # Уолл-стрит, Волл-стріт


class _Ascii(dict[int, str]):
    """A table for `str.translate` that asks unidecode once for each letter."""

    def __missing__(self, code: int) -> str:
        self[code] = "".join(filter(str.isalnum, unidecode(chr(code)))).lower()
        return self[code]


_ASCII = _Ascii()


def plain(word: str) -> str:
    """A word in lower-case ASCII letters and digits, whatever its language."""
    return word.translate(_ASCII)


def is_latin(text: str) -> bool:
    """Whether it starts below the alphabets that follow Latin in Unicode, quotation marks aside."""
    return text.lstrip("\"'«„“") < "ɐ"


def sound(word: str) -> str:
    """The key of a `plain` word."""
    word = _DIGRAPH.sub(lambda match: _DIGRAPHS[match[0]], word)
    return _REPEATED.sub("", word.encode().translate(_SINGLES).decode())


def english(word: str) -> str:
    """The key of a `plain` word, read roughly as English: `mike` is `maik`."""
    return sound(_ENGLISH_RULE.sub(lambda match: _ENGLISH_SOUNDS[match.lastindex or 0], word))


def skeleton(key: str) -> str:
    """The kinds of its consonants, which transcriptions agree on far more than on vowels."""
    return key.encode().translate(_SKELETON, b"aeiouv").decode()


def weighted(key: str) -> str:
    """The key spelt so that a plain edit distance charges less for `a`/`e` than for `n`/`k`."""
    return key.translate(_WEIGHTED)


class Letters:
    """A language's own letter rules, such as Polish `sz` for `sh`."""

    def __init__(self, rules: Mapping[str, str]) -> None:
        self._rules = rules
        self._rule = re.compile(
            "|".join(map(re.escape, sorted(filter(None, rules), key=len, reverse=True))) or "(?!)"
        )

    def sound(self, word: str) -> str:
        return sound(plain(self._rule.sub(lambda match: self._rules[match[0]], word)))
