"""When a shorter name of a person stands for a longer one."""

from collections.abc import Sequence

from bsnlp_ner.linker.similarity import word_similarity
from bsnlp_ner.linker.units import Unit
from bsnlp_ner.linker.words import Word

FIRST_NAME, SURNAME = 1, 3
_POSSESSIVES = ("ov", "ev", "in", "v")  # as sounds


def person_fit(short: Unit, long: Unit) -> float:
    """How well `Trump`, `D. Trump` or `Donald` fits `Donald Trump`; 0 if not at all."""
    few, many = short.phrase.words, long.phrase.words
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
    for place, word in enumerate(few):
        if len(word.text) > 1:
            if not any(_same_name(word, other) for other in rest):
                return False
        # A second initial is often a patronymic that the full name leaves out.
        elif not place and not any(other.plain[0] == word.plain[0] for other in rest):
            return False
    return True


def _same_name(a: Word, b: Word) -> bool:
    """Also when one is a possessive or has a wrong base form: `Trumpov`, `Trump`."""
    if len(b.stem) > 2 and a.stem.startswith(b.stem):
        ending = a.stem.removeprefix(b.stem).lstrip("i")
        if ending in ("", "e", "n", *_POSSESSIVES):
            return True
    return word_similarity(a, b) >= 0.86
