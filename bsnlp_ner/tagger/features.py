"""The features: one definition, for training and for tagging.

A `Group` gives the features of some distinct things (words, or patterns of context) and says which
of them each token has. So a feature is worked out and weighed once per thing, not once per token.
Names read `family.feature`. Trained models hold their hashes: a change here is a new model format.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress
from typing import NamedTuple

import numpy as np

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.language import Language
from bsnlp_ner.tagger import context
from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.context import following, previous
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
)
from bsnlp_ner.tagger.lexicon import LISTED, Lexicon, usage_keys, word_classes
from bsnlp_ner.tagger.tables import match_phrases
from bsnlp_ner.tagger.words import Case

BIAS = shorten(np.array([salt("bias.always@shapes")]))  # the key of a feature that every token has
FAMILIES = (
    "word", "affix", "shape", "dictionary", "class", "listed", "learned", "capitals", "trigger",
    "noun", "quote", "document",
)  # fmt: skip

# What a token learns of the words around it.
_NEIGHBOUR = (
    "word.own", "word.stem", "affix.own_suffix2", "class.1", "class.2", "learned.usage",
    "listed.kinds", "dictionary.known",
)  # fmt: skip
_SECOND_NEIGHBOUR = ("word.stem", "class.1")
_CUE = ("word.stem", "class.1", "class.2")
_COMPANION = ("learned.usage", "listed.kinds", "class.1")
_CACHED_WORDS = 30_000
_PRIME = np.uint64(1_000_003)


class Group(NamedTuple):
    names: tuple[str, ...]
    keys: Keys  # feature × thing
    thing: Ints  # per token, its thing, or -1 for none
    tokens: Ints | None = None  # if `thing` is about these tokens only


def features(batch: Batch, lexicon: Lexicon) -> Iterator[Group]:
    tokens, words = batch.tokens, batch.words
    columns = _word_columns(batch, lexicon)

    def of_words(place: str, names: Sequence[str], word: Ints) -> Group:
        return _group(place, {name: columns[name] for name in names}, word)

    before, after = previous(words.of, tokens.first), following(words.of, tokens.first)
    before2, after2 = previous(before, tokens.first), following(after, tokens.first)
    yield _group("0", columns, words.of)
    yield of_words("-1", _NEIGHBOUR, before)
    yield of_words("+1", _NEIGHBOUR, after)
    yield of_words("-2", _SECOND_NEIGHBOUR, before2)
    yield of_words("+2", _SECOND_NEIGHBOUR, after2)

    cases = np.append(words.case, Case.EDGE.value).astype(np.uint8)  # the index -1 finds the edge
    case, left, right = cases.take(words.of), cases.take(before), cases.take(after)
    yield _patterns(
        "shapes",
        dict(
            a=cases.take(before2), b=left, c=case, d=right, e=cases.take(after2), n=tokens.new_line
        ),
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

    capitals = (case >= Case.TITLE.value).nonzero()[0]

    def of_capitals(family: str, place: str, names: Sequence[str], word: Ints) -> Group:
        used, thing = np.unique(np.append(word, -1), return_inverse=True)
        chosen = {f"{family}.{name}": columns[name][used[1:]] for name in names}
        return _group(place, chosen, thing[:-1] - 1)._replace(tokens=capitals)

    trigger = context.trigger(batch, case, capitals)
    yield of_capitals("trigger", "trigger", _CUE, trigger[capitals])

    # A name is often introduced where it first stands inside a sentence: `prezydent Andrzej Duda`.
    seen, introduction = context.elsewhere(batch, case, capitals)
    introduced = introduction >= 0
    for place, names, word in (
        ("cue", _CUE, trigger),
        ("-1", _COMPANION, before),
        ("+1", _COMPANION, after),
    ):
        yield of_capitals("document", place, names, np.where(introduced, word[introduction], -1))
    sides = np.zeros((2, len(case)), np.uint8)
    sides[:, capitals] = (
        (left[introduction] + 1) * introduced,
        (right[introduction] + 1) * introduced,
    )

    listed = match_phrases(lexicon.listed, words.stem, words.of, tokens.first)
    yield _patterns(
        "context",
        dict(
            c=case,
            s=seen,
            k=(columns["dictionary.known"] & np.uint64(15)).astype(np.uint8).take(words.of),
            q=context.quoted(batch, case),
            l=listed,
            p=(listed & 3) * (listed & 15 << 2 > 0) * (case >= Case.TITLE.value),  # in a place
            m=match_phrases(lexicon.learned, words.stem, words.of, tokens.first),
            b=sides[0],
            a=sides[1],
        ),
        {
            "document.case": "cs",
            "document.known": "csk",
            "document.shape": "bca",
            "quote.place": "cq",
            "listed.phrase": "lc",
            "listed.place_phrase": "p",
            "learned.phrase": "m",
            "learned.phrase_case": "mc",
        },
    )

    near, nouns = context.nouns(batch, case, left)
    yield _patterns(
        "nouns",
        dict(c=case[near], b=left[near], a=right[near], **nouns),
        {
            "noun.own": "kc",
            "noun.before": "kcb",
            "noun.after": "kca",
            "noun.next": "nc",
            "noun.second": "mc",
            "noun.head": "hc",
            "noun.reach": "hdc",
            "noun.on": "hca",
        },
    )._replace(tokens=near)

    if batch.analysis is not None:
        # Lemma, part of speech and grammatical case, each line of them a distinct thing.
        rows: dict[tuple[str, ...], int] = {}
        index = np.array([rows.setdefault(row, len(rows)) for row in batch.analysis], np.intp)
        lemma, tag, grammar = (
            Lines("".join(f"{row[at]}\n" for row in rows)).whole for at in range(3)
        )
        parsed = {"stanza.lemma": lemma, "stanza.tag": tag, "stanza.case": join(tag, grammar)}
        yield _group("0", parsed, index)
        yield _group("-1", parsed, previous(index, tokens.first))
        yield _group("+1", parsed, following(index, tokens.first))


def listed_places() -> Iterator[tuple[str, Keys]]:
    """The keys of the features that say a listed place stands here, by what sort of place."""
    every = np.arange(1, 16, dtype=np.uint64)

    def keys(place: str, name: str, values: Hashes) -> Keys:
        return _group(place, {name: values}, every).keys.ravel()

    yield "capitalised", keys("0", "listed.place", every * 32 + Case.TITLE.value)
    yield "opening country", keys("0", "listed.place", every[::2] * 32 + Case.OPENING.value)
    for at, part in enumerate(("begins", "inside", "ends")):
        yield part, keys("context", "listed.place_phrase", every[at : at + 1])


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
        "learned.common": (lexicon.usage(join(words.stem, np.uint64(0))) % 8 + usage % 8 * 8) * 32
        + case,
        "learned.name": lexicon.learned(words.stem).astype(np.uint64) * 32 + case,
        "capitals.share": lexicon.capitals(words.stem).astype(np.uint64) * 32 + case,
        "listed.kinds": kinds * 2 + capital,
        "listed.known": kinds * 512 + known,
        **{f"listed.{sort}": (kinds >> 4 * at & 15) * 32 + case for at, sort in enumerate(LISTED)},
        **{f"class.{at}": column * 2 + capital for at, column in enumerate(classes.T)},
    }


def _known(batch: Batch, asked: Flags) -> Hashes:
    """Whether the dictionary has a word in lower case, and whether capitalised, and as what.

    Asking is slow, so a frequent lower-case word is taken for an ordinary one.
    """
    words = batch.words
    known = np.where(asked, np.uint64(0), np.uint64(1))
    capital = words.case >= Case.TITLE.value
    for ask, where in zip(_questions(batch.language), (asked, capital), strict=True):
        some = compress(words.lower, where.tolist())
        known[where] += np.fromiter(map(ask, some), np.uint64)
    return known


@lru_cache(maxsize=16)
def _questions(language: Language) -> tuple[Callable[[str], int], ...]:
    lemma = dictionary(language).get

    def in_lower_case(word: str) -> int:
        base = lemma(word)
        return 0 if not base else 2 if base[0].isupper() else 1 if base == word else 3

    def capitalised(word: str) -> int:
        base = lemma(word.title())
        return 0 if not base else 4 if base[0].isupper() else 8

    return tuple(lru_cache(_CACHED_WORDS)(ask) for ask in (in_lower_case, capitalised))
