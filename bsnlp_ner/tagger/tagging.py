"""Finding the names in documents of one language."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from bsnlp_ner.document import Document, ListedName, Name, clean
from bsnlp_ner.language import Language
from bsnlp_ner.tagger import votes
from bsnlp_ner.tagger.batch import Batch, prepare
from bsnlp_ner.tagger.crf import PLACES, span_probabilities, span_scores, spans, spread, viterbi
from bsnlp_ner.tagger.features import features
from bsnlp_ner.tagger.hashing import Floats, Hashes, Ints, join
from bsnlp_ner.tagger.listed import NameList
from bsnlp_ner.tagger.model import Model
from bsnlp_ner.tagger.pieces import in_batches, pieces
from bsnlp_ner.tagger.tokens import tokenize
from bsnlp_ner.tagger.words import Case

BATCH = 1_000_000  # characters

_OPENING = 2.0  # makes the CRF propose more names than it believes in; the vote has the last word


class Spans(NamedTuple):
    """One item per occurrence, in the order of the text."""

    document: Ints
    start: Ints
    end: Ints
    form: Ints
    confidence: Floats  # a column per type, or none if it was not asked for


@dataclass(frozen=True, slots=True)
class Findings:
    """What may be names. All but `spans` and `types` is about their distinct forms."""

    spans: Spans
    types: tuple[str, ...]
    forms: list[Name]  # with the type that the form's document suggests
    ballots: votes.Ballots
    before: Counter[tuple[int, str]]  # (form, the word before it)
    listed: dict[int, ListedName]  # the forms that the user's list names


class _Found(NamedTuple):
    first: Ints
    last: Ints
    gains: Floats
    confidence: Floats
    row: Ints  # of the user's list, or -1


class Tagger:
    def __init__(self, model: Model, language: Language, names: NameList | None = None) -> None:
        self.types = model.crf.types
        self._model, self._language, self._names = model, language, names
        self._person = self.types.index("PER") if "PER" in self.types else -1
        opening = [_OPENING * (place in "BU") for _ in self.types for place in PLACES]
        self._leaning = np.array([0, *opening], np.float32)

    def tag(self, documents: Sequence[Document], confidence: bool = False) -> Findings:
        """Either all the documents bring their own tokens, or none does."""
        forms: dict[tuple[str, int], int] = {}
        before = Counter[tuple[int, str]]()
        parts = []
        sized = (
            ((index, offset, piece), len(piece.text))
            for index, document in enumerate(documents)
            for offset, piece in pieces(document)
        )
        for rows in in_batches(sized, 2 * BATCH):
            indexes, offsets, texts = zip(*rows, strict=True)
            batch = prepare(texts, self._language)
            first, last, gains, sureness, row = self._find(batch, confidence)
            piece = batch.tokens.document[first]
            keys, surnames = _keys(batch, first, last)
            shares, ballots = votes.document_shares(gains, piece, keys, surnames, self._person)
            start, end = batch.tokens.offsets(first, last)
            # A form's reading is the number of a type or, beyond those, of a row of the list.
            reading = np.where(row < 0, shares[:, :-1].argmax(1), len(self.types) + row)
            columns = (column.tolist() for column in (piece, start, end, reading))
            form = [
                forms.setdefault((texts[at].text[a:b], reading), len(forms))
                for at, a, b, reading in zip(*columns, strict=True)
            ]
            lower = [*batch.words.lower, ""]
            previous = np.where(batch.tokens.first[first], -1, batch.words.of[first - 1])
            before.update(zip(form, [lower[word] for word in previous.tolist()], strict=True))
            shift = np.array(offsets)[piece]
            place = (np.array(indexes)[piece], start + shift, end + shift)
            parts.append((*place, np.array(form, np.intp), sureness, keys, ballots))
        *arrays, keys, ballots = map(np.concatenate, zip(*parts, strict=True))
        found = Spans(*arrays)
        rows = self._names.rows if self._names else ()
        listed = {
            form: rows[reading - len(self.types)]
            for (_, reading), form in forms.items()
            if reading >= len(self.types)
        }
        names = [
            Name(self._language.code, clean(text), "" if form in listed else self.types[reading])
            for (text, reading), form in forms.items()
        ]
        return Findings(
            found, self.types, names, votes.count(found.form, keys, ballots, len(names)), before, listed
        )

    def sentences(self, document: Document) -> tuple[tuple[tuple[int, int], ...], ...]:
        """The offsets of each sentence's tokens."""
        sentences: list[tuple[tuple[int, int], ...]] = []
        for offset, piece in pieces(document):
            tokens = tokenize([piece], self._language)
            every = np.arange(len(tokens.first))
            start, end = ((side + offset).tolist() for side in tokens.offsets(every, every))
            bounds = pairwise([*every[tokens.first].tolist(), len(every)])
            sentences += (tuple(zip(start[a:b], end[a:b], strict=True)) for a, b in bounds)
        return tuple(sentences)

    def _find(self, batch: Batch, confidence: bool) -> _Found:
        crf, opens = self._model.crf, batch.tokens.first
        scores = crf.scores(features(batch, self._model.lexicon))
        first, last, _ = spans(viterbi(scores, crf.transitions, opens, self._leaning), opens)
        gains = span_scores(scores, crf.transitions, first, last)
        sureness = (
            span_probabilities(scores, crf.transitions, opens, first, last)
            if confidence
            else gains[:, :0]
        )
        last += _unclosed(batch.words.case[batch.words.of], first, last)
        found = _Found(first, last, gains, sureness, np.full(len(first), -1))
        if not self._names:
            return found
        kept, first, last, row = self._names.overrule(batch, first, last, gains)
        gains = span_scores(scores, crf.transitions, first, last)
        ours = _Found(first, last, gains, np.ones((len(row), sureness.shape[1]), np.float32), row)
        both = [np.concatenate([a[kept], b]) for a, b in zip(found, ours, strict=True)]
        return _Found(*(column[both[0].argsort()] for column in both))


def _unclosed(case: Ints, first: Ints, last: Ints) -> Ints:
    """1 for a span that stops just short of its closing quotation mark."""
    tokens, offsets = spread(first, last - first + 1)
    marks = (case[tokens] == Case.OPEN_QUOTE.value) * 1 - (case[tokens] == Case.CLOSE_QUOTE.value)
    following = case.take(last + 1, mode="clip") == Case.CLOSE_QUOTE.value
    free = np.append(first[1:], len(case)) > last + 1
    return ((np.add.reduceat(marks, offsets) > 0) & following & free) * 1


def _keys(batch: Batch, first: Ints, last: Ints) -> tuple[Hashes, Hashes]:
    """Hashes of each span's stems, and of its last stem alone."""
    tokens, offsets = spread(first, last - first + 1)
    stems = batch.words.stem[batch.words.of[tokens]]
    places = tokens - first.repeat(last - first + 1)
    placed = join(join(stems, places), np.uint64(0))
    zero = np.uint64(0)
    return np.add.reduceat(placed, offsets), join(join(stems[offsets + last - first], zero), zero)
