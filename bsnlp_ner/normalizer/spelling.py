"""How names are written: their words, their capitals, and marks that are no part of them."""

import re
from collections.abc import Container

from rapidfuzz.distance import Prefix

from bsnlp_ner.document import clean

MAX_WORDS = 9  # whatever comes later is a tail, and stays as it is
MAX_LETTERS = 40
QUOTES = "\"„“”«»‘’‚'"
JOINERS = "-‐‑–'’ʼ`´"  # what sets an ending apart, as in NATO-a and Harry'ego

_CYRILLIC = re.compile("[Ѐ-ӿ]")
_STRESS = re.compile("(?<=[Ѐ-ӿ])[\u0300\u0301]+")
_LATIN = "aceiopxyABCEHIKMOPTXáéóýëï"
_TO_CYRILLIC = str.maketrans(_LATIN, "асеіорхуАВСЕНІКМОРТХаеоуёї")
_LETTERS = re.compile(r"[^\W\d_]+")
_LOOK_ALIKE = re.compile(f"[Ѐ-ӿ][{_LATIN}]|[{_LATIN}][Ѐ-ӿ]")
_WORD = re.compile(r"(\w+(?:['’`´.&]\w+)*)")
_QUOTED = re.compile(f'[{QUOTES}] ?([^"„“”«»]*[^"„“”«» ]) ?[{QUOTES}]')


def plain(text: str) -> str:
    """Without stress marks (Москву́), and without Latin look-alikes in Cyrillic words."""
    text = clean(text)
    if text.isascii():
        return text
    text = _STRESS.sub("", text)
    return _LETTERS.sub(_cyrillic, text) if _LOOK_ALIKE.search(text) else text


def _cyrillic(match: re.Match[str]) -> str:
    word = match[0]
    latin = _CYRILLIC.sub("", word)
    mostly_cyrillic = 2 * len(latin) <= len(word) and not latin.strip(_LATIN)
    return word.translate(_TO_CYRILLIC) if mostly_cyrillic else word


def is_cyrillic(text: str) -> bool:
    return _CYRILLIC.search(text) is not None


def unquoted(text: str) -> str:
    """«Газпрома» is the same name as Газпрома. Quotation marks inside a name stay."""
    match = _QUOTED.fullmatch(text)
    return match[1] if match else text


def fold(word: str) -> str:
    """The spelling that words are compared in. It has as many letters as the word."""
    return word.replace("İ", "i").lower().replace("ё", "е").replace("’", "'").replace("ʼ", "'")


def split(text: str, endings: Container[str]) -> list[str]:
    """Gaps and words by turns, first and last a gap. The halves of Bielsko-Biała are two words."""
    parts = _WORD.split(text, MAX_WORDS)
    for at in range(len(parts) - 3, 1, -2):
        gap, word = parts[at], parts[at + 1]
        if len(gap) == 1 and gap in JOINERS and word.lower() in endings:
            parts[at - 1 : at + 2] = [parts[at - 1] + gap + word]
    return parts


def shared_start(one: str, other: str) -> int:
    return Prefix.similarity(one, other)


def respell(word: str, base: str) -> str:
    """The folded `base` with the capitals, the ё and the apostrophe of `word`."""
    key = fold(word)
    if key == base:
        return word
    same = len(base) if key.startswith(base) else shared_start(key, base)
    if word.isupper():
        return word[:same] + base[same:].upper()
    return base.capitalize() if not same and word[0].isupper() else word[:same] + base[same:]


def respell_name(text: str, base: str) -> str:
    """A remembered `base`, which is in lower case, with the capitals of `text`."""
    words, bases = _WORD.split(text), _WORD.split(base)
    if len(words) != len(bases):
        return " ".join(map(respell, text.split(" "), base.split(" "), strict=False))
    words[1::2] = map(respell, words[1::2], bases[1::2], strict=True)
    return "".join(words)
