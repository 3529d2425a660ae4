"""How alike two names are, from 0 to 1, and which pairs are worth asking about."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance.Indel import normalized_similarity as ratio

from bsnlp_ner.linker.phrases import Phrase, Word
from bsnlp_ner.linker.units import Unit

_WINDOW = 8
_ALIKE = 0.7  # two words below this have nothing to do with each other


def word_similarity(a: Word, b: Word) -> float:
    if a.stem == b.stem or a.plain == b.plain:
        return 1.0
    return max([ratio(x, y) for x in a.readings for y in b.readings])


def similarity(a: Unit, b: Unit) -> float:
    if a.phrase.numbers != b.phrase.numbers:
        return 0.0
    if a.person:
        return _people(a.phrase.words, b.phrase.words)
    return _things(a.phrase, b.phrase)


def _people(a: Sequence[Word], b: Sequence[Word]) -> float:
    if len(a) == 1 or len(b) == 1:
        return word_similarity(a[0], b[0]) if len(a) == len(b) else 0.0
    last = word_similarity(a[-1], b[-1])
    if last < _ALIKE:
        return 0.0
    first = word_similarity(a[0], b[0])
    if first < 0.6:
        return 0.0
    return min(1.0, 0.65 * last + 0.35 * first + 0.05)


def _things(a: Phrase, b: Phrase) -> float:
    if len(a.words) == len(b.words) == 1:
        return word_similarity(a.words[0], b.words[0])
    short, long = sorted((a.words, b.words), key=len)
    if len(long) > 2 * len(short):
        return 0.0
    rest = list(long)
    total = 0.0
    for word in short:
        score, place = max((word_similarity(word, other), i) for i, other in enumerate(rest))
        if score >= _ALIKE:
            total += score
            del rest[place]
    return 2 * total / (len(short) + len(long))


def blocks(unit: Unit) -> set[str]:
    words = unit.phrase.words
    if len(words) == 1:
        return {"1" + block for block in words[0].blocks}
    return {block for word in (words[-1:] if unit.person else words) for block in word.blocks}


def candidates(units: Sequence[Unit]) -> Iterator[tuple[Unit, Unit]]:
    """Neighbours within each block, so that the pairs grow only as fast as the names."""
    members = defaultdict(list)
    for unit in sorted(units, key=lambda unit: unit.phrase.key):
        for block in blocks(unit):
            members[unit.kind, block].append(unit)
    seen = set()
    for block in members.values():
        for place, a in enumerate(block):
            for b in block[place + 1 : place + _WINDOW]:
                if (pair := (a, b)) not in seen:
                    seen.add(pair)
                    yield pair
