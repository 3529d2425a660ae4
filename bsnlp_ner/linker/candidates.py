"""The pairs of names worth comparing. Their number grows only as fast as that of the names."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

from rapidfuzz.distance.Levenshtein import normalized_similarity as ratio
from rapidfuzz.process import extract

from bsnlp_ner.linker.similarity import joined
from bsnlp_ner.linker.units import Unit

Pairs = set[tuple[Unit, Unit]]

_SOUND_WINDOW = 40  # neighbours compared in a sorted block, by rapidfuzz
_WORD_WINDOW = 6  # the same, word by word
_CUTOFF = 0.74
_KEY_WORDS = 5


def sound_blocks(unit: Unit) -> set[str]:
    """The first consonants of a surname, or of a short name as a whole."""
    words = unit.phrase.words
    if unit.kind == "PER" or len(words) == 1:
        return {key[:3] for word in words[-1:] for key in word.skeletons}
    if len(words) > 3 or unit.phrase.generic:
        return set()
    return {key[:3] for key in unit.phrase.skeletons()}


def word_blocks(unit: Unit) -> set[str]:
    """Each two words of a longer name."""
    words = unit.phrase.words
    if unit.kind == "PER" or len(words) < 2:
        return set()
    keys = sorted({word.meaning or "".join(word.skeletons[:1])[:3] for word in words[:_KEY_WORDS]})
    blocks = set(map(" ".join, combinations(keys, 2)))
    if len(words) == 2:
        for word, other in (words, words[::-1]):
            key = other.meaning or "".join(other.skeletons[:1])[:3]
            blocks.update(" ".join(sorted([key, stem])) for stem in word.translations)
    return blocks


def candidates(units: Iterable[Unit]) -> Pairs:
    by_sound = defaultdict(list)
    by_words = defaultdict(list)
    for unit in units:
        if blocks := sound_blocks(unit):
            last = unit.phrase.words[-1]
            sounds = (
                {last.sounds[-1], *last.foreign[:1]} if unit.kind == "PER" else joined(unit.phrase)
            )
            rows = [(sound, unit.phrase.key, unit.number, unit) for sound in sounds]
            for block in blocks:
                by_sound[unit.kind, block] += rows
        for block in word_blocks(unit):
            by_words[unit.kind, block].append((unit.phrase.key, unit.number, unit))
    pairs = [
        pair
        for rows in by_sound.values()
        if rows[0][3] is not rows[-1][3]
        for pair in _sounding_alike(rows)
    ]
    for block in by_words.values():
        if len(block) > 1:
            members = [unit for _, _, unit in sorted(block)]
            for gap in range(1, min(len(members), _WORD_WINDOW)):
                pairs += zip(members, members[gap:], strict=False)
    return {(a, b) if a.number < b.number else (b, a) for a, b in pairs if a is not b}


def _sounding_alike(rows: list[tuple[str, str, int, Unit]]) -> Iterator[tuple[Unit, Unit]]:
    rows.sort()
    sounds = [row[0] for row in rows]
    for after, (sound, _, _, unit) in enumerate(rows[:-1], 1):
        window = sounds[after : after + _SOUND_WINDOW]
        for _, _, place in extract(sound, window, scorer=ratio, score_cutoff=_CUTOFF, limit=12):
            yield unit, rows[after + place][3]
