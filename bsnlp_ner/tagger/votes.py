"""The second pass: a name's type, and whether it is a name at all, from all its occurrences.

Shares have a column for each type and a last one for "no name". Votes have one more, which counts
the occurrences after an event's noun.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, cast

import numpy as np

from bsnlp_ner.tagger.hashing import Flags, Floats, Hashes, Ints, join, number

_UNIT = 1 << 12  # votes are whole numbers, whose sum does not depend on the order of the files
_TEMPERATURE = 1.5  # the CRF is too sure of itself
_FULL_NAME = 3.0  # the weight of a full name in the vote on its surname
_EVENT_SHARE = 0.05  # of a name's occurrences after an event's noun, which makes it an event
_DOUBT = 0.02  # lets a clear local reading stand against the collection


class Ballots(NamedTuple):
    """For each form, its votes and the key that its inflections and translations share."""

    keys: Hashes
    votes: Ints


def document_shares(
    gains: Floats,
    event: Flags,
    documents: Ints,
    keys: Hashes,
    surnames: Hashes,
    types: Sequence[str],
) -> tuple[Floats, Ints]:
    """Each span's shares in the light of its document, and its vote: one per name and document.

    `surnames` holds the key of each span's last word, since `Jan Kos` tells what `Kos` is.
    """
    logits = np.concatenate([gains, np.zeros((len(gains), 1), np.float32)], axis=1)
    own = _normal(np.exp((logits - logits.max(1, keepdims=True)) / _TEMPERATURE))
    person = types.index("PER") if "PER" in types else -1
    full = ((own.argmax(1) == person) & (keys != surnames)).nonzero()[0]
    places = np.concatenate([documents, documents[full]])
    examples, names = number(join(np.concatenate([keys, surnames[full]]), places))
    pooled = _sums(names, np.concatenate([own, _FULL_NAME * own[full]]), len(examples))
    names = names[: len(own)]
    shares = _normal(np.sqrt(own) * _normal(pooled)[names])
    votes = np.column_stack([shares, event])
    return shares, (votes * (_UNIT / np.bincount(names)[names, None])).astype(np.int64) + 1


def count(forms: Ints, keys: Hashes, votes: Ints, size: int) -> Ballots:
    """Add up the votes of each form's occurrences."""
    form_keys = np.zeros(size, np.uint64)
    np.maximum.at(form_keys, forms, keys)
    return Ballots(form_keys, _sums(forms, votes, size).astype(np.int64))


class Election:
    """The vote of a whole collection, among the taggers that know the same types."""

    def __init__(self, types: Sequence[str]) -> None:
        self._types = types
        self._parts: list[tuple[Ints, Ballots]] = []

    def add(self, forms: Ints, ballots: Ballots) -> None:
        self._parts.append((forms, ballots))
        if sum(len(forms) for forms, _ in self._parts) > 2 * len(self._parts[0][0]) + 100_000:
            self._merge()

    def _merge(self) -> tuple[Ints, Ballots]:
        forms = np.concatenate([forms for forms, _ in self._parts])
        keys, votes = map(np.concatenate, zip(*(part for _, part in self._parts), strict=True))
        examples, numbers = number(forms)
        self._parts = [(forms[examples], count(numbers, keys, votes, len(examples)))]
        return self._parts[0]

    def result(self) -> Iterator[tuple[int, int]]:
        """Each form and the column that wins."""
        forms, ballots = self._merge()
        examples, names = number(ballots.keys)
        pooled = _sums(names, ballots.votes, len(examples))[names]
        own = _normal(ballots.votes[:, :-1])
        support = (own + _DOUBT / 10) * (_normal(pooled[:, :-1]) + _DOUBT)
        if "EVT" in self._types:
            event = pooled[:, -1] > _EVENT_SHARE * pooled[:, :-1].sum(1)
            support[event, self._types.index("EVT")] = np.inf
        return zip(forms.tolist(), support.argmax(1).tolist(), strict=True)


def _sums(groups: Ints, rows: Floats | Ints, size: int) -> Floats:
    width = rows.shape[1]
    cells = (groups[:, None] * width + np.arange(width)).ravel()
    return cast(Floats, np.bincount(cells, rows.ravel(), size * width).reshape(size, width))


def _normal(rows: Floats | Ints) -> Floats:
    return cast(Floats, rows / rows.sum(1, keepdims=True))
