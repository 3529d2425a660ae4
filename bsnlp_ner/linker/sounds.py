"""Transliteration into sound-alike keys, on which `Вучич` and `Vučić` meet."""

import re
from collections.abc import Mapping
from functools import lru_cache

from unidecode import unidecode

CACHE = 1 << 15  # entries in each of the linker's caches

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
for _kin, _kind in _KINDS.items():
    for _letter in _kin:
        _WEIGHTED[ord(_letter)] = _kind + _kind + _letter
for _letter in "aeiou":
    _WEIGHTED[ord(_letter)] = "A" + _letter
_WEIGHTED[ord("v")] = "Fuv"  # Уолл-стрит, Волл-стріт

_ONE_LETTER = str.maketrans("цчшщжхюяєї", "ccsszhjjei")
_LOOK_ALIKES = "АВЕІКМНОРСТХаеіорсух", "ABEIKMHOPCTXaeiopcyx"
_TO_LATIN, _TO_CYRILLIC = str.maketrans(*_LOOK_ALIKES), str.maketrans(*_LOOK_ALIKES[::-1])
_SEAM = re.compile("[A-Za-z][Ѐ-ӿ]|[Ѐ-ӿ][A-Za-z]")
_WORD = re.compile(r"\w+")


class _Ascii(dict[int, str]):
    """A table for `str.translate` that asks unidecode once for each letter."""

    def __missing__(self, code: int) -> str:
        self[code] = "".join(filter(str.isalnum, unidecode(chr(code)))).lower()
        return self[code]


_ASCII = _Ascii()


def plain(word: str) -> str:
    """A word in lower-case ASCII letters and digits, whatever its language."""
    return word.translate(_ASCII)


def letters(acronym: str) -> str:
    """Plain, with one letter for each, so that `ЕЦБ` is `ecb`."""
    return plain(acronym.lower().translate(_ONE_LETTER))


def unmixed(text: str) -> str:
    """With look-alike letters in the script of the rest of their word: `COVAХ`, `Tрамп`."""
    return _WORD.sub(_unmix, text) if _SEAM.search(text) else text


def _unmix(word: re.Match[str]) -> str:
    mostly_latin = 2 * sum(map(is_latin, word[0])) > len(word[0])
    return word[0].translate(_TO_LATIN if mostly_latin else _TO_CYRILLIC)


def is_latin(text: str) -> bool:
    """Whether it starts below the alphabets that follow Latin in Unicode, quotation marks aside."""
    return text.lstrip("\"'«„“") < "ɐ"


@lru_cache(CACHE)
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
