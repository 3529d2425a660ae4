"""How alike two names are, from 0 to 1."""

from collections.abc import Sequence

from rapidfuzz.distance.Levenshtein import normalized_similarity as ratio

from bsnlp_ner.linker.phrases import Phrase
from bsnlp_ner.linker.units import Unit
from bsnlp_ner.linker.words import Word

W = dict(common=.8,country=.5,clash=.5,alike=.65,first=.4,nick=.85)
_ALIKE = 0.7  # two words below this have nothing to do with each other


def word_similarity(a: Word, b: Word) -> float:
    if a.stem == b.stem or a.plain == b.plain:
        return 1.0
    if a.stem in b.translations:
        return 0.95
    if a.meaning and b.meaning:
        return 0.0
    ours, theirs = a.sounds, b.sounds
    if a.foreign and b.foreign:  # both keep the original spelling, or both transcribe it
        best = ratio(a.foreign[1], b.foreign[1])
    else:
        ours, theirs, best = ours + a.foreign, theirs + b.foreign, 0.0
    for x in ours:
        for y in theirs:
            if (score := ratio(x, y)) > best:
                best = score
    return best


def similarity(a: Unit, b: Unit) -> float:
    if a.phrase.numbers != b.phrase.numbers:
        return 0.0
    if a.kind == "PER":
        return _people(a.phrase.words, b.phrase.words)
    return _things(a.phrase, b.phrase)


def _people(a: Sequence[Word], b: Sequence[Word]) -> float:
    if len(a) == 1 or len(b) == 1:
        return word_similarity(a[0], b[0]) if len(a) == len(b) else 0.0
    last = word_similarity(a[-1], b[-1])
    first = word_similarity(a[0], b[0])
    if first < W["nick"] and _nickname(a[0], b[0]):
        first = W["nick"]
    if last < 0.6 or first < 0.5:
        return 0.0
    return (1-W["first"]) * last + W["first"] * first


def _nickname(a: Word, b: Word) -> bool:
    """`Tom` for `Thomas`, `Джо` for `Joseph`."""
    return any(
        min(len(x), len(y)) > 4 and (x.startswith(y) or y.startswith(x))
        for x in a.sounds + a.foreign
        for y in b.sounds + b.foreign
    )


def joined(phrase: Phrase) -> set[str]:
    """The ways to say the whole name in one breath: `Астра Зенека` as `AstraZeneca`."""
    words = [word for word in phrase.words if word.sounds]
    if len(words) == 1:
        return {*words[0].sounds, *words[0].foreign}
    return {
        "".join([word.sounds[0] for word in words]),
        "".join([(word.foreign or word.sounds)[0] for word in words]),
    }


def _weight(word: Word) -> float:
    return W["common"] if word.meaning else 1.0


def _things(a: Phrase, b: Phrase) -> float:
    short, long = a.words, b.words
    if len(short) == len(long) == 1:
        return word_similarity(short[0], long[0])
    if len(short) > len(long):
        short, long = long, short
    rest = list(long)
    missed = []
    found = size = 0.0
    for word in short:
        scores = [word_similarity(word, other) for other in rest]
        if (score := max(scores)) >= W["alike"]:
            weight = _weight(word) + _weight(rest.pop(scores.index(score)))
            found += score * weight
            size += weight
        else:
            missed.append(word)
    size += sum(map(_weight, missed)) + sum(map(_weight, rest))
    if bool(a.country) != bool(b.country) and len(short) > 1:
        size -= W["country"] * any(word.meaning[:1] == "@" for word in missed + rest)  # goes without saying at home
    if any(word.meaning for word in missed) and any(word.meaning for word in rest):
        size += W["clash"]  # `Evropský` against `Mezinárodní` is no mere gap in the word table
    score = found / size
    if len(short) != len(long) and not (a.generic or b.generic):
        whole = max([ratio(x, y) for x in joined(a) for y in joined(b)])
        if whole > 0.92:
            return max(score, whole)
    return score
