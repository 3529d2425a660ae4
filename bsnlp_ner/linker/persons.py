"""When a shorter name of a person stands for a longer one."""

import re
from collections.abc import Sequence

from bsnlp_ner.linker.similarity import word_similarity
from bsnlp_ner.linker.units import Unit
from bsnlp_ner.linker.words import Word

FIRST_NAME, SURNAME = 1, 3
_TAILS = ("", "ov", "ev", "v", "n", "e")  # the sounds of possessives and of stray endings
_FLEETING = re.compile("(?<=..[^aeiou])e(?=[^aeiou]$)")


def person_fit(short: Unit, long: Unit) -> float:
    """How well `Trump`, `D. Trump` or `Donald` fits `Donald Trump`; 0 if not at all."""
    few, many = short.phrase.words, long.phrase.words
    if short.partial and len(few) > 2 and len(few[1].text) == 1:
        few = (few[0], *few[2:])  # `В. В. Путин`: the full name may leave out the patronymic
    if len(few) > len(many) or (len(few) == len(many) and (long.partial or not short.partial)):
        return 0
    # A lone surname may be that of the junior, but `Donald Trump` is not `Donald Trump Jr.`
    junior = short.phrase.numbers != long.phrase.numbers
    if junior and (short.phrase.numbers or len(few) > 1):
        return 0
    ours, theirs = few[-1], many[-1]
    if not _same_name(ours, theirs):
        opens = all(a.stem == b.stem for a, b in zip(few, many, strict=False))
        return FIRST_NAME if opens or (len(few) == 1 and ours.stem in [b.stem for b in many]) else 0
    if not _in_order(few[:-1], many[:-1]):
        return 0
    return SURNAME + (ours.feminine == theirs.feminine) + (ours.text == theirs.text) / 2 - junior


def _in_order(few: Sequence[Word], many: Sequence[Word]) -> bool:
    rest = iter(many)
    return all(
        any(
            _same_name(word, other) if len(word.text) > 1 else other.plain[0] == word.plain[0]
            for other in rest
        )
        for word in few
    )


def _same_name(a: Word, b: Word) -> bool:
    return same_stem(a, b) or word_similarity(a, b) >= 0.86


def same_stem(a: Word, b: Word) -> bool:
    """Also when `a` is a possessive or has a wrong base form: `Trumpov`; `Havla` for `Havel`."""
    return a.stem == b.stem or any(
        len(stem) > 3 and a.stem.startswith(stem) and a.stem[len(stem) :].lstrip("i") in _TAILS
        for stem in (b.stem, _FLEETING.sub("", b.stem))
    )
