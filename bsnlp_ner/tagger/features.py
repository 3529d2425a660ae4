"""The features: one definition, for training and for tagging.

A `Group` gives the features of some distinct things (words, or patterns of context) and says which
of them each token has. So a feature is worked out and weighed once per thing, not once per token.
Names read `family.feature`. Trained models hold their hashes: a change here is a new model format.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.hashing import (
    Flags,
    Hashes,
    Ints,
    Keys,
    Lines,
    join,
    number,
    salt,
    shorten,
    spread,
)
from bsnlp_ner.tagger.lexicon import Lexicon, usage_keys, word_classes
from bsnlp_ner.tagger.tables import match_phrases
from bsnlp_ner.tagger.words import Case

BIAS = shorten(np.array([salt("bias.always@shapes")]))  # the key of a feature that every token has
FAMILIES = (
    "word", "affix", "shape", "dictionary", "class", "listed", "learned", "capitals", "trigger",
    "quote", "document",
)  # fmt: skip

# What a token learns of the words around it.
_NEIGHBOUR = (
    "word.own", "word.stem", "affix.own_suffix2", "class.1", "class.2", "learned.usage",
    "listed.kinds", "dictionary.known",
)  # fmt: skip
_SECOND_NEIGHBOUR = ("word.stem", "class.1")
_CUE = ("word.stem", "class.1", "class.2")
_COMPANION = ("learned.usage", "listed.kinds", "class.1")
_TRIGGER_REACH = 5
_LONGEST_TITLE = 8
_PRIME = np.uint64(1_000_003)


class Group(NamedTuple):
    names: tuple[str, ...]
    keys: Keys  # feature × thing
    thing: Ints  # per token, its thing, or -1 for none


def features(batch: Batch, lexicon: Lexicon) -> Iterator[Group]:
    tokens, words = batch.tokens, batch.words
    columns = _word_columns(batch, lexicon)

    def of_words(place: str, names: Sequence[str], index: Ints, family: str = "") -> Group:
        return _group(place, {family + name: columns[name] for name in names}, index)

    before, after = _previous(words.of, tokens.first), _next(words.of, tokens.first)
    before2, after2 = _previous(before, tokens.first), _next(after, tokens.first)
    yield _group("0", columns, words.of)
    yield of_words("-1", _NEIGHBOUR, before)
    yield of_words("+1", _NEIGHBOUR, after)
    yield of_words("-2", _SECOND_NEIGHBOUR, before2)
    yield of_words("+2", _SECOND_NEIGHBOUR, after2)

    cases = np.append(words.case, Case.EDGE.value).astype(np.uint8)  # the index -1 finds the edge
    case, left, right = cases.take(words.of), cases.take(before), cases.take(after)
    yield _patterns(
        "shapes",
        {
            "a": cases.take(before2),
            "b": left,
            "c": case,
            "d": right,
            "e": cases.take(after2),
            "n": tokens.new_line,
        },
        {
            "bias.always": "",
            "shape.before": "bc",
            "shape.after": "cd",
            "shape.left": "abc",
            "shape.middle": "bcd",
            "shape.right": "cde",
            "shape.all": "abcde",
            "shape.line": "bcn",
        },
    )

    capital = case >= Case.TITLE.value
    trigger = _trigger(batch, case, capital)
    yield of_words("trigger", _CUE, trigger, "trigger.")

    # A name is often introduced where it first stands inside a sentence: `prezydent Andrzej Duda`.
    seen, introduction = _elsewhere(batch, case)
    introduced = capital & (introduction >= 0)
    for place, names, word in (
        ("cue", _CUE, trigger),
        ("-1", _COMPANION, before),
        ("+1", _COMPANION, after),
    ):
        yield of_words(place, names, np.where(introduced, word[introduction], -1), "document.")

    yield _patterns(
        "context",
        {
            "c": case,
            "s": seen,
            "k": (columns["dictionary.known"] & np.uint64(15)).astype(np.uint8).take(words.of),
            "q": _quoted(batch, case),
            "l": match_phrases(lexicon.listed, words.stem, words.of, tokens.first),
            "m": match_phrases(lexicon.learned, words.stem, words.of, tokens.first),
            "b": (left[introduction] + 1) * introduced,
            "a": (right[introduction] + 1) * introduced,
        },
        {
            "document.case": "cs",
            "document.known": "csk",
            "document.shape": "bca",
            "quote.place": "cq",
            "listed.phrase": "lc",
            "learned.phrase": "m",
            "learned.phrase_case": "mc",
        },
    )

    if batch.analysis is not None:
        # Lemma, part of speech and grammatical case, each line of them a distinct thing.
        rows: dict[tuple[str, ...], int] = {}
        index = np.array([rows.setdefault(row, len(rows)) for row in batch.analysis], np.intp)
        lemma, tag, grammar = (
            Lines("".join(f"{row[at]}\n" for row in rows)).whole for at in range(3)
        )
        parsed = {"stanza.lemma": lemma, "stanza.tag": tag, "stanza.case": join(tag, grammar)}
        yield _group("0", parsed, index)
        yield _group("-1", parsed, _previous(index, tokens.first))
        yield _group("+1", parsed, _next(index, tokens.first))


def _previous(values: Ints, first: Flags) -> Ints:
    moved = np.empty_like(values)
    moved[1:] = values[:-1]
    moved[first] = -1
    return moved


def _next(values: Ints, first: Flags) -> Ints:
    moved = np.empty_like(values)
    moved[:-1] = values[1:]
    moved[first.nonzero()[0] - 1] = -1
    return moved


@cache
def _salts(place: str, names: tuple[str, ...]) -> Hashes:
    return np.array([[salt(f"{name}@{place}")] for name in names])


def _group(place: str, columns: dict[str, Hashes], index: Ints) -> Group:
    names = tuple(columns)
    return Group(names, shorten(np.array(list(columns.values())) + _salts(place, names)), index)


def _patterns(place: str, parts: dict[str, Ints | Flags], patterns: dict[str, str]) -> Group:
    """Features that each join some of the tokens' `parts`, which are named by letters."""
    examples, index = number(_joined(list(parts.values()), len(parts["c"])))
    values = {letter: part[examples].astype(np.uint64) for letter, part in parts.items()}
    columns = {
        name: _joined([values[letter] for letter in letters], len(examples))
        for name, letters in patterns.items()
    }
    return _group(place, columns, index)


def _joined(parts: Sequence[Ints | Flags], size: int) -> Hashes:
    """Of unsigned parts."""
    whole = np.zeros(size, np.uint64)
    for part in parts:
        whole *= _PRIME
        whole += part
    return whole


def _word_columns(batch: Batch, lexicon: Lexicon) -> dict[str, Hashes]:
    """Those that are salted with `own` have weights per language. The languages share the rest."""
    words, lower, plain = batch.words, batch.words.lower_lines, batch.words.plain_lines
    own = salt(batch.language.weights_of)
    case = words.case.astype(np.uint64)
    capital = (words.case >= Case.TITLE.value).astype(np.uint64)
    classes = word_classes(lexicon.classes, words.stem, batch.language).astype(np.uint64)
    known = _known(batch, (capital > 0) | (classes[:, 0] == 0)) + case * 16
    usage = lexicon.usage(usage_keys(words)).astype(np.uint64)
    kinds = (lexicon.listed(words.stem) & 0x7FFF).astype(np.uint64)
    return {
        "word.own": join(lower.whole, own),
        "word.plain": join(plain.whole, capital),
        "word.stem": join(words.stem, capital),
        "affix.prefix3": join(plain.prefix(3), capital),
        "affix.prefix5": join(plain.prefix(5), capital),
        "affix.suffix3": join(plain.suffix(3), capital),
        "affix.suffix4": join(plain.suffix(4), capital),
        "affix.own_suffix2": join(lower.suffix(2), capital + own),
        "affix.own_suffix3": join(lower.suffix(3), capital + own),
        "shape.word": words.shape.astype(np.uint64),
        "shape.own": case + own,
        "dictionary.known": known,
        "dictionary.own": known + own,
        "learned.usage": usage * 2 + capital,
        "learned.case": usage * 32 + case,
        "learned.name": lexicon.learned(words.stem).astype(np.uint64) * 32 + case,
        "capitals.share": lexicon.capitals(words.stem).astype(np.uint64) * 32 + case,
        "listed.kinds": kinds * 2 + capital,
        "listed.known": kinds * 512 + known,
        **{f"class.{at}": column * 2 + capital for at, column in enumerate(classes.T)},
    }


def _known(batch: Batch, asked: Flags) -> Hashes:
    """Whether the dictionary has a word in lower case, and whether capitalised, and as what.

    Asking is slow, so a frequent lower-case word is taken for an ordinary one.
    """
    lemma, words = dictionary(batch.language).get, batch.words

    def in_lower_case(word: str) -> int:
        base = lemma(word)
        return 0 if not base else 2 if base[0].isupper() else 1 if base == word else 3

    def capitalised(word: str) -> int:
        base = lemma(word.title())
        return 0 if not base else 4 if base[0].isupper() else 8

    known = np.where(asked, np.uint64(0), np.uint64(1))
    for ask, where in ((in_lower_case, asked), (capitalised, words.case >= Case.TITLE.value)):
        known[where] += np.array(
            [ask(words.lower[at]) for at in where.nonzero()[0].tolist()], np.uint64
        )
    return known


def _trigger(batch: Batch, case: Ints, capital: Flags) -> Ints:
    """Before each capital, the nearest long lower-case word: `газета` in `газета «Вести»`."""
    trigger = np.full(len(case), -1)
    places = capital.nonzero()[0]
    lower = case == Case.LOWER.value
    stops = (lower | batch.tokens.first).nonzero()[0]
    last = stops[stops.searchsorted(places, "right") - 1]
    trigger[places] = np.where(
        lower[last] & (places - last <= _TRIGGER_REACH), batch.words.of[last], -1
    )
    return trigger


def _elsewhere(batch: Batch, case: Ints) -> tuple[Ints, Ints]:
    """How else the document writes each token's stem, and where first as a name (or -1)."""
    examples, same = number(join(batch.words.stem.take(batch.words.of), batch.tokens.document))
    named = case >= Case.TITLE.value
    named &= (case != Case.OPENING.value) & (case != Case.HEADLINE.value)
    places = named.nonzero()[0][::-1]
    introduction = np.full(len(examples), -1)
    introduction[same[places]] = places
    seen = (introduction >= 0).astype(np.uint8)
    seen[same[(case == Case.LOWER.value) | (case == Case.SHORT.value)]] |= 2
    seen[np.bincount(same) > 2] |= 4
    return seen.take(same), introduction.take(same)


def _quoted(batch: Batch, case: Ints) -> Ints:
    """Each token's place in a short quotation, and how the quotation begins."""
    quoted = np.zeros(len(case), np.uint8)
    marks = ((case == Case.OPEN_QUOTE.value) | (case == Case.CLOSE_QUOTE.value)).nonzero()[0]
    opens, closes = marks[:-1], marks[1:]
    lengths = closes - opens - 1
    pairs = (case[opens] == Case.OPEN_QUOTE.value) & (case[closes] == Case.CLOSE_QUOTE.value)
    pairs &= (lengths > 0) & (lengths <= _LONGEST_TITLE)
    pairs &= batch.tokens.document[opens] == batch.tokens.document[closes]
    opens, closes, lengths = opens[pairs], closes[pairs], lengths[pairs]
    quoted[spread(opens + 1, lengths)[0]] = 1 + 8 * case[opens + 1].repeat(lengths)
    quoted[opens + 1] += 1
    quoted[closes - 1] += 2
    return quoted
