"""Transliteration into sound-alike keys, on which `Вучич` and `Vučić` meet."""

import re
from collections.abc import Callable, Mapping
from functools import partial

from unidecode import unidecode


def rewriter(rules: Mapping[str, str]) -> Callable[[str], str]:
    """A function that replaces each key by its value in one pass, the longest key first."""
    if not rules:
        return str
    pattern = re.compile("|".join(map(re.escape, sorted(rules, key=len, reverse=True))))
    return partial(pattern.sub, lambda match: rules[match[0]])


# Letter rules and unidecode both write English-like digraphs. Here each sound gets one letter, and
# sounds that languages trade for one another get the same: Гілларі, Хиллари.
_fold = rewriter(
    {
        **{"shch": "s", "sch": "s", "sh": "s", "zh": "z", "dzh": "z", "dz": "z", "tch": "c"},
        **{"ch": "c", "ts": "c", "tz": "c", "kh": "g", "gh": "g", "h": "g", "ph": "f", "th": "t"},
        **{"ck": "k", "c": "k", "q": "k", "qu": "kv", "x": "ks", "w": "v", "y": "i", "j": "i"},
        **{"ce": "ce", "ci": "ci", "cy": "ci", "eu": "ev", "au": "av"},
    }
)
_OTHER = re.compile("[^a-z0-9]+")
_REPEATED = re.compile(r"([a-z])(?=\1)|i(?=e)")
_ENGLISH = [
    (re.compile(pattern), sound)
    for pattern, sound in {
        "igh": "ai",
        "tion": "shn",
        "c(?=[eiy])": "s",
        "j|dg|g(?=e)": "dzh",
        "(?<=[^aeiou])i(?=[^aeiour]e(s|$))": "ai",
        "(?<=[^aeiou])a(?=[^aeiour]e(s|$))": "ei",
        "(?<=..[^aeiou])e(?=s?$)": "",
        "e[ea]": "i",
        "oo": "u",
        "ew": "iu",
        "(?<=[aeiou])h(?![aeiouy])": "",
        "wh?": "u",
        "ch(?=[rln])": "k",
    }.items()
]
_KINS = {"bp": "P", "fv": "F", "dt": "T", "gk": "K", "csz": "S", "l": "L", "r": "R", "m": "M", "n": "N"}  # fmt: skip
_SKELETON = str.maketrans(
    {letter: kin for letters, kin in _KINS.items() for letter in letters}
    | dict.fromkeys("aeiouv", "")
)
_WEIGHTED = str.maketrans(
    {letter: kin + kin + letter for letters, kin in _KINS.items() for letter in letters}
    | {"a": "Aa", "e": "Ae", "o": "Ao", "i": "Ai", "u": "Au", "v": "Fuv"}
)


def plain(word: str) -> str:
    """A lower-case word in ASCII letters and digits, whatever its language."""
    if word.isascii() and word.isalnum():
        return word
    return _OTHER.sub("", unidecode(word).lower())


def sound(word: str) -> str:
    """The key of a `plain` word."""
    return _REPEATED.sub("", _fold(word))


def english(word: str) -> str:
    """The key of a `plain` word, read roughly as English: `mike` is `maik`."""
    for pattern, replacement in _ENGLISH:
        word = pattern.sub(replacement, word)
    return sound(word)


def skeleton(key: str) -> str:
    """The kinds of its consonants, which transcriptions agree on far more than on vowels."""
    return key.translate(_SKELETON)


def weighted(key: str) -> str:
    """The key spelt so that a plain edit distance charges less for `a`/`e` than for `n`/`k`."""
    return key.translate(_WEIGHTED)
