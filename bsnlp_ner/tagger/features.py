"""The features: one definition, for training and for tagging.

A `Group` gives the features of some distinct things (words, or patterns of context) and says which
of them each token has. So a feature is worked out and weighed once per thing, not once per token.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.hashing import Hashes, Ints, Keys, join, number, salt, shorten
from bsnlp_ner.tagger.lexicon import Lexicon, usage_keys, word_classes
from bsnlp_ner.tagger.tables import match_phrases
from bsnlp_ner.tagger.words import Case

Columns = dict[str, Ints]  # named "family.feature"; an ablation leaves out a family
X = set()
BIAS = shorten(np.array([salt("bias.always@shapes")]))  # the key of a feature that every token has


class Group(NamedTuple):
    names: list[str]
    keys: Keys  # feature × thing
    index: Ints  # per token, its thing; -1 for none


def _group(place: str, columns: Columns, index: Ints) -> Group:
    names = [f"{name}@{place}" for name in columns]
    values = np.array(list(columns.values()), np.uint64)
    values += np.array([salt(name) for name in names])[:, None]
    return Group(names, shorten(values), index)


def features(batch: Batch, lexicon: Lexicon) -> Iterator[Group]:
    tokens, words = batch.tokens, batch.words
    word = _word_columns(batch, lexicon)

    def some(*names: str) -> Columns:
        return {name: word[name] for name in names}

    before = np.where(tokens.first, -1, np.roll(words.of, 1))
    after = np.where(np.roll(tokens.first, -1), -1, np.roll(words.of, -1))
    before2 = np.where(tokens.first, -1, np.roll(before, 1))
    after2 = np.where(after < 0, -1, np.roll(after, -1))
    near = some("word.own", "word.stem", "affix.own_suffix2", "class.1", "class.2", "learned.usage", "listed.kinds", "dictionary.known")
    far = some("word.stem", "class.1")
    yield _group("0", word, words.of)
    yield _group("-1", near, before)
    yield _group("+1", near, after)
    yield _group("-2", far, before2)
    yield _group("+2", far, after2)

    # One more item at the end, which the index -1 reaches.
    cases = np.append(words.case, Case.EDGE.value)
    case = cases[words.of]
    yield _patterns(
        "shapes",
        {"a": cases[before2], "b": cases[before], "c": case, "d": cases[after], "e": cases[after2], "n": tokens.new_line},
        {"bias.always": "", "shape.left": "abc", "shape.middle": "bcd", "shape.right": "cde", "shape.all": "abcde", "shape.b": "bc", "shape.d": "cd", "shape.line": "bcn"},
    )

    capital = case >= Case.TITLE.value
    trigger = _trigger(batch, case)
    cues = some("word.stem", "class.1", "class.2")
    yield _group("trigger", {f"trigger.{name}": value for name, value in cues.items()}, np.where(capital, trigger, -1))

    # The same stem elsewhere in the document.
    examples, same = number(join(words.stem[words.of], tokens.document))
    inside = (capital & (case != Case.OPENING.value) & (case != Case.HEADLINE.value)).nonzero()[0]
    leader = np.full(len(examples), -1)
    leader[same[inside[::-1]]] = inside[::-1]
    leader = leader[same]
    seen = (leader >= 0) * 1
    seen += 2 * (np.bincount(same[(case == Case.LOWER.value) | (case == Case.SHORT.value)], minlength=len(examples))[same] > 0)
    seen += 4 * (np.bincount(same, minlength=len(examples))[same] > 2)
    led = capital & (leader >= 0)
    yield _group("first", {f"document.{name}": value for name, value in cues.items()}, np.where(led, trigger[leader], -1))
    known = some("learned.usage", "listed.kinds", "class.1")
    yield _group("first-1", {f"document.{name}": value for name, value in known.items()}, np.where(led, before[leader], -1))
    yield _group("first+1", {f"document.{name}": value for name, value in known.items()}, np.where(led, after[leader], -1))

    listed, listed_place = match_phrases(lexicon.listed, words.stem, words.of, tokens.first)
    learned, learned_place = match_phrases(lexicon.learned, words.stem, words.of, tokens.first)
    quoted = _quoted(batch, case)
    yield _patterns(
        "context",
        {
            "c": case, "s": seen, "k": (word["dictionary.known"] & np.uint64(15))[words.of], "q": quoted,
            "l": listed * np.intp(4) + listed_place, "m": learned * np.intp(4) + learned_place,
            "b": np.where(led, cases[before[leader]], 31), "a": np.where(led, cases[after[leader]], 31),
        },
        {"document.case": "cs", "document.known": "csk", "quote.place": "cq", "listed.phrase": "lc", "learned.phrase": "mc", "learned.p": "m", "document.shape": "bca"},
    )


def _patterns(place: str, parts: Columns, patterns: dict[str, str]) -> Group:
    """Features that each join some of the tokens' `parts`, which are named by letters."""
    whole = np.zeros(len(next(iter(parts.values()))), np.uint64)
    for part in parts.values():
        whole *= np.uint64(1_000_003)
        whole += part.astype(np.uint64)
    examples, index = number(whole)
    values = {letter: part[examples].astype(np.uint64) for letter, part in parts.items()}
    columns: Columns = {}
    for name, letters in patterns.items():
        column = np.zeros(len(examples), np.uint64)
        for letter in letters:
            column = column * np.uint64(1_000_003) + values[letter]
        columns[name] = column
    return _group(place, columns, index)


def _word_columns(batch: Batch, lexicon: Lexicon) -> Columns:
    words, language = batch.words, batch.language
    own = salt(language.tagger.get("weights_of", language.code))
    case = words.case.astype(np.uint64)
    capital = (words.case >= Case.TITLE.value).astype(np.uint64)
    classes = word_classes(lexicon.classes, words.stem, language).astype(np.uint64)
    lower, plain = words.lower_lines, words.plain_lines
    known = _known(batch)
    usage = lexicon.usage(usage_keys(words))
    kinds = lexicon.listed(words.stem) & 0x7FFF
    columns = {
        "word.own": join(lower.whole, own),
        "word.plain": join(plain.whole, capital),
        "word.stem": join(words.stem, capital),
        "affix.prefix3": join(plain.prefix(3), capital),
        "affix.prefix5": join(plain.prefix(5), capital),
        "affix.suffix3": join(plain.suffix(3), capital),
        "affix.suffix4": join(plain.suffix(4), capital),
        "affix.own_suffix2": join(lower.suffix(2), capital + own),
        "affix.own_suffix3": join(lower.suffix(3), capital + own),
        "shape.word": words.shape,
        "shape.own": case + own,
        "dictionary.known": known + (case << np.uint64(4)),
        "dictionary.own": known + (case << np.uint64(4)) + own,
        "learned.usage": usage * np.uint64(2) + capital,
        "learned.case": usage * np.uint64(32) + case,
        "learned.name": lexicon.learned(words.stem) * np.uint64(32) + case,
        "capitals.share": lexicon.capitals(words.stem) * np.uint64(32) + case,
        "listed.kinds": kinds * np.uint64(2) + capital,
        "listed.known": (kinds * np.uint64(32) + case) * np.uint64(16) + known,
    }
    for index in range(classes.shape[1]):
        columns[f"class.{index}"] = classes[:, index] * np.uint64(2) + capital
    return columns


def _known(batch: Batch) -> Hashes:
    """Whether the dictionary has each word as a common word, as a name, and as a base form."""
    lemma, words = dictionary(batch.language).get, batch.words
    known = np.zeros(len(words.lower), np.uint64)
    known[:] = [
        0 if (base := lemma(word)) is None else 2 if base[0].isupper() else 1 if base == word else 3
        for word in words.lower
    ]
    capitals = (words.case >= Case.TITLE.value).nonzero()[0]
    known[capitals] += np.array([
        0 if (base := lemma(words.lower[index].title())) is None else 4 if base[0].isupper() else 8
        for index in capitals.tolist()
    ], np.uint64)
    return known


def _trigger(batch: Batch, case: Ints) -> Ints:
    """The last full lower-case word, up to five tokens back: `газета` in `газета «Вести»`."""
    places = np.arange(len(case))
    last = np.maximum.accumulate(np.where(case == Case.LOWER.value, places, -1))
    start = np.maximum.accumulate(np.where(batch.tokens.first, places, 0))
    return np.where((last >= start) & (places - last <= 5), batch.words.of[last], -1)


def _quoted(batch: Batch, case: Ints) -> Ints:
    """Each token's place in a short quotation, and how the quotation begins."""
    quoted = np.zeros(len(case), np.intp)
    marks = ((case == Case.OPEN_QUOTE.value) | (case == Case.CLOSE_QUOTE.value)).nonzero()[0]
    opens, closes = marks[:-1], marks[1:]
    lengths = closes - opens - 1
    pairs = (case[opens] == Case.OPEN_QUOTE.value) & (case[closes] == Case.CLOSE_QUOTE.value)
    pairs &= (lengths > 0) & (lengths <= 8) & (batch.tokens.document[opens] == batch.tokens.document[closes])
    opens, lengths = opens[pairs], lengths[pairs]
    places = np.arange(lengths.sum()) - (lengths.cumsum() - lengths).repeat(lengths)
    edges = 1 + (places == 0) + 2 * (places == lengths.repeat(lengths) - 1)
    quoted[opens.repeat(lengths) + 1 + places] = edges + 8 * case[opens + 1].repeat(lengths)
    return quoted
