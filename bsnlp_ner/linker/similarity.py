"""How alike two names are, from 0 to 1."""

from collections.abc import Sequence

from rapidfuzz.distance.Levenshtein import normalized_similarity as ratio

from bsnlp_ner.linker.phrases import Phrase
from bsnlp_ner.linker.units import Unit
from bsnlp_ner.linker.words import Word

_ALIKE = 0.65  # two words below this have nothing to do with each other
_NICKNAME = 0.85
_TRANSLATION = 0.95
_HALF_KNOWN = 0.8
_COMMON = 0.8  # the weight of a common word, where another has 1


def similarity(a: Unit, b: Unit) -> float:
    if a.phrase.numbers != b.phrase.numbers:
        return 0.0
    ours, theirs = a.phrase.words, b.phrase.words
    if len(ours) == len(theirs) == 1:
        return word_similarity(ours[0], theirs[0])
    if a.kind == "PER":
        return _people(ours, theirs)
    return max(_word_by_word(a.phrase, b.phrase), _in_one_breath(a.phrase, b.phrase))


def word_similarity(a: Word, b: Word) -> float:
    if a.stem == b.stem or (a.plain and a.plain == b.plain):
        return 1.0
    if a.meaning and b.meaning:
        return 0.0
    if a.stem in b.translations:
        return _TRANSLATION
    ours, theirs = a.sounds, b.sounds
    if a.foreign and b.foreign:  # both keep the original spelling, or both transcribe it
        best = ratio(a.foreign[1], b.foreign[1])
    else:
        ours, theirs, best = ours + a.foreign, theirs + b.foreign, 0.0
    for x in ours:
        for y in theirs:
            if (score := ratio(x, y)) > best:
                best = score
    # `Evropská` is a common word and `Evropy` is not, though they share a root.
    return best * _HALF_KNOWN if a.translated or b.translated else best


def _people(a: Sequence[Word], b: Sequence[Word]) -> float:
    """By surname and first name; middle names come and go."""
    if len(a) == 1 or len(b) == 1 or (last := word_similarity(a[-1], b[-1])) < _ALIKE:
        return 0.0
    woman, other = (a, b) if a[-1].feminine else (b, a)
    if woman[-1].feminine > other[-1].feminine and woman[0].plain == other[0].plain + "a":
        return 0.0  # Jana Nováková, Jan Novák
    first = word_similarity(a[0], b[0])
    if first < _NICKNAME and _nickname(a[0], b[0]):
        first = _NICKNAME
    return 0.6 * last + 0.4 * first if first >= (0.55 if len(a) == len(b) else 0.75) else 0.0


def _nickname(a: Word, b: Word) -> bool:
    """`Tom` for `Thomas`, `Джо` for `Joseph`. Five is the weight of a consonant and a vowel."""
    return any(
        min(len(x), len(y)) >= 5 and (x.startswith(y) or y.startswith(x))
        for x in a.sounds + a.foreign
        for y in b.sounds + b.foreign
    )


def _word_by_word(a: Phrase, b: Phrase) -> float:
    """The weight of the words that find a partner, over that of all words and of doubts."""
    short, long = (a.words, b.words) if len(a.words) <= len(b.words) else (b.words, a.words)
    if len(long) > 2 * len(short) + 1:
        return 0.0
    missed, rest = [], list(long)
    found = size = 0.0
    only_common = True
    for word in short:
        scores = [word_similarity(word, other) for other in rest]
        if (score := max(scores)) >= _ALIKE:
            weight = _weight(word) + _weight(rest.pop(scores.index(score)))
            found += score * weight
            size += weight
            only_common &= bool(word.meaning)
        else:
            missed.append(word)
    if not found or not rest:
        return found and found / size
    unmatched = missed + rest
    size += sum(map(_weight, unmatched))
    if bool(a.country) != bool(b.country) and len(short) > 1:
        size -= 0.5 * any(word.country for word in unmatched)  # it goes without saying at home
    if any(word.meaning for word in missed) and any(word.meaning for word in rest):
        size += 0.5  # `Evropský` against `Mezinárodní` is no mere gap in the word table
    if only_common and not all(word.country for word in unmatched):
        size += 0.7  # among common words, each counts: `Европейски здравен съюз` is not the EU
    return found / size


def _weight(word: Word) -> float:
    return _COMMON if word.meaning else 1.0


def _in_one_breath(a: Phrase, b: Phrase) -> float:
    """For names that are split in different places: `Астра Зенека`, `AstraZeneca`."""
    if len(a.words) == len(b.words) or a.generic or b.generic:
        return 0.0
    score = max([ratio(x, y) for x in a.sounds() for y in b.sounds()], default=0.0)
    return score if score > 0.92 else 0.0
