"""Finding the names in documents of one language."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from bsnlp_ner.document import Document, ListedName, Name, clean
from bsnlp_ner.language import Language
from bsnlp_ner.tagger import votes
from bsnlp_ner.tagger.batch import Batch, prepare
from bsnlp_ner.tagger.finders import Finder, Found, certain
from bsnlp_ner.tagger.hashing import Floats, Hashes, Ints, join, spread
from bsnlp_ner.tagger.listed import NameList
from bsnlp_ner.tagger.pieces import in_batches, pieces

BATCH = 1_000_000  # characters

type _Sentence = tuple[tuple[int, int], ...]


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
    analyses: dict[int, list[tuple[str, str]]]  # Stanza's lemma and case for each word


class Tagger:
    def __init__(self, finder: Finder, language: Language, names: NameList | None = None) -> None:
        self.types = finder.types
        self._finder, self._language, self._names = finder, language, names
        self._kinds: dict[str | None, int] = {type: at for at, type in enumerate(self.types)}

    def tag(self, documents: Sequence[Document], confidence: bool = False) -> Findings:
        """Either all the documents bring their own tokens, or none does."""
        forms: dict[tuple[str, int], int] = {}
        before = Counter[tuple[int, str]]()
        analyses: dict[int, list[tuple[str, str]]] = {}
        parts = []
        for batch, indexes, offsets in self._batches(documents):
            texts = batch.documents
            (first, last, gains, sureness, event), row = self._find(batch, confidence)
            piece = batch.tokens.document[first]
            keys, surnames = _keys(batch, first, last)
            shares, ballots = votes.document_shares(gains, event, piece, keys, surnames, self.types)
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
            for at, words in zip(form, _analyses(batch, first, last), strict=False):
                analyses[at] = min(words, analyses.get(at, words))
            place = (indexes[piece], start + offsets[piece], end + offsets[piece])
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
            found,
            self.types,
            names,
            votes.count(found.form, keys, ballots, len(names)),
            before,
            listed,
            analyses,
        )

    def sentences(self, documents: Sequence[Document]) -> list[tuple[_Sentence, ...]]:
        """For each document, the offsets of each sentence's tokens."""
        found: list[list[_Sentence]] = [[] for _ in documents]
        for batch, indexes, offsets in self._batches(documents):
            tokens = batch.tokens
            every, shift = np.arange(len(tokens.first)), offsets[tokens.document]
            start, end = ((side + shift).tolist() for side in tokens.offsets(every, every))
            spans = tuple(zip(start, end, strict=True))
            owners = indexes[tokens.document[tokens.first]].tolist()
            bounds = pairwise([*every[tokens.first].tolist(), len(every)])
            for owner, (a, b) in zip(owners, bounds, strict=True):
                found[owner].append(spans[a:b])
        return list(map(tuple, found))

    def _batches(self, documents: Sequence[Document]) -> Iterator[tuple[Batch, Ints, Ints]]:
        """Batches of pieces, with each piece's document and its offset there."""
        sized = (
            ((index, offset, piece), len(piece.text))
            for index, document in enumerate(documents)
            for offset, piece in pieces(document)
        )
        for some in in_batches(sized, 2 * BATCH):
            indexes, offsets, texts = zip(*some, strict=True)
            yield prepare(texts, self._language), np.array(indexes), np.array(offsets)

    def _find(self, batch: Batch, confidence: bool) -> tuple[Found, Ints]:
        """The spans, and each one's row in the user's list or -1."""
        found = self._finder.find(batch, confidence)
        rows = np.full(len(found.first), -1)
        if not self._names:
            return found, rows
        kept, first, last, row = self._names.overrule(batch, found.first, found.last, found.gains)
        kinds = np.array([self._kinds.get(self._names.rows[at].type, -1) for at in row.tolist()])
        ours = certain(first, last, kinds, len(self.types), confidence)
        both: list[Any] = [np.concatenate([a[kept], b]) for a, b in zip(found, ours, strict=True)]
        order = both[0].argsort()
        return Found(*(column[order] for column in both)), np.append(rows[kept], row)[order]


def _analyses(batch: Batch, first: Ints, last: Ints) -> Iterator[list[tuple[str, str]]]:
    """For each span, those of the tokens that follow a space, if Stanza gave any."""
    if batch.analysis is not None:
        starts, ends = batch.tokens.starts, batch.tokens.ends
        for a, b in zip(first.tolist(), last.tolist(), strict=True):
            words = (
                batch.analysis[at] for at in range(a, b + 1) if at == a or starts[at] > ends[at - 1]
            )
            yield [(word.lemma, word.case) for word in words]


def _keys(batch: Batch, first: Ints, last: Ints) -> tuple[Hashes, Hashes]:
    """Hashes of each span's stems, and of its last stem alone."""
    tokens, offsets = spread(first, last - first + 1)
    stems = batch.words.stem[batch.words.of[tokens]]
    places = tokens - first.repeat(last - first + 1)
    placed = join(join(stems, places), np.uint64(0))
    zero = np.uint64(0)
    return np.add.reduceat(placed, offsets), join(join(stems[offsets + last - first], zero), zero)
