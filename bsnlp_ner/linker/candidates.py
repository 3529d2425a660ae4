"""The pairs of names worth comparing. Their number grows only as fast as that of the names."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain, combinations

from rapidfuzz.distance.Levenshtein import normalized_similarity as ratio
from rapidfuzz.process import extract

from bsnlp_ner.linker.units import Unit

Pairs = set[tuple[Unit, Unit]]
Row = tuple[str, str, int, Unit]  # sound, key, number and unit: sorts like names together

_SOUND_WINDOW = 40  # neighbours compared in a sorted block, by rapidfuzz
_MATCHES = 12
_WORD_WINDOW = 5  # the same, word by word
_CUTOFF = 0.74
# Among many names, a fair likeness is mostly chance.
_CROWD, _CROWD_CUTOFF = 200, 0.84
_KEY_WORDS = 5
_CONSONANTS = 3  # in a block's key
_MANY = 40_000  # names, past which it takes one more to keep blocks small


def _sound_blocks(unit: Unit, size: int) -> set[str]:
    """The first consonants of a surname, or of a short name as a whole."""
    words = unit.phrase.words
    if unit.kind == "PER" or len(words) == 1:
        return {key[:size] for word in words[-1:] for key in word.skeletons}
    if len(words) > 3 or unit.phrase.generic:
        return set()
    return {key[:size] for key in unit.phrase.skeletons()}


def word_blocks(unit: Unit, size: int = _CONSONANTS) -> set[str]:
    """Each two words of a longer name."""
    words = unit.phrase.words[:_KEY_WORDS]
    if unit.kind == "PER" or len(words) < 2:
        return set()
    keys = [word.meaning or "".join(word.skeletons[:1])[:size] for word in words]
    blocks = set(map(" ".join, combinations(sorted(set(keys)), 2)))
    if len(words) == 2:  # both may be translated, but one must meet its like
        for word, key in zip(words, reversed(keys), strict=True):
            blocks.update(f"{key} {min(word.stem, stem)}" for stem in word.translations)
    return blocks


def candidates(units: Sequence[Unit]) -> Pairs:
    """Near neighbours within each sorted block, the lower number first."""
    size = _CONSONANTS + (len(units) > _MANY)
    by_sound: dict[tuple[str, str], list[Row]] = defaultdict(list)
    by_words: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for unit in units:
        phrase = unit.phrase
        if blocks := _sound_blocks(unit, size):
            last = phrase.words[-1]
            sounds = {*last.sounds, *last.foreign[:1]} if unit.kind == "PER" else phrase.sounds()
            rows = [(sound, phrase.key, unit.number, unit) for sound in sounds]
            for block in blocks:
                by_sound[unit.kind, block] += rows
        for block in word_blocks(unit, size):
            by_words[unit.kind, block].append(("", phrase.key, unit.number, unit))
    pairs = chain(*map(_sounding_alike, by_sound.values()), *map(_adjacent, by_words.values()))
    return {(a, b) if a.number < b.number else (b, a) for a, b in pairs if a is not b}


def _sounding_alike(rows: list[Row]) -> list[tuple[Unit, Unit]]:
    if not rows or rows[0][-1] is rows[-1][-1]:
        return []
    rows.sort()
    sounds = [row[0] for row in rows]
    cutoff = _CUTOFF if len(rows) < _CROWD else _CROWD_CUTOFF
    return [
        (row[-1], rows[after + place][-1])
        for after, row in enumerate(rows[:-1], 1)
        for _, _, place in extract(
            row[0],
            sounds[after : after + _SOUND_WINDOW],
            scorer=ratio,
            score_cutoff=cutoff,
            limit=_MATCHES,
        )
    ]


def _adjacent(rows: list[Row]) -> list[tuple[Unit, Unit]]:
    if len(rows) == 1:
        return []
    units = [row[-1] for row in sorted(rows)]
    window = _WORD_WINDOW if len(units) <= 4 * _WORD_WINDOW else 2
    return [(a, b) for after, a in enumerate(units, 1) for b in units[after : after + window]]
