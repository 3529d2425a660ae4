"""A linear-chain CRF as arrays: scores, labels and probabilities for many sentences at once."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.tagger.features import Group
from bsnlp_ner.tagger.hashing import Flags, Floats, Index, Ints, Keys, spread

PLACES = "BILU"  # begins, inside, last, the only token; label 0 is O
_ROWS = 2048  # handled together: few enough to stay in the processor's cache
_SENTENCES = 256

type _Doubles = NDArray[np.float64]


def labels_for(types: Sequence[str]) -> list[str]:
    return ["O", *(f"{place}-{type}" for type in types for place in PLACES)]


@dataclass(frozen=True, eq=False)
class Crf:
    types: tuple[str, ...]
    keys: Keys  # sorted
    weights: Floats  # a row of zeros, then a row per key; a column per label
    transitions: Floats  # from × to

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def scores(self, groups: Iterable[Group]) -> Floats:
        """Token × label."""
        dense, sparse = [], dict[int, tuple[Ints, list[tuple[Floats, Ints]]]]()
        for _, keys, thing, tokens in groups:
            part = _add_rows([(self.weights, row) for row in self._index(keys)], 1), thing
            if tokens is None:
                dense.append(part)
            else:
                sparse.setdefault(id(tokens), (tokens, []))[1].append(part)
        total = _add_rows(dense, 0)
        for tokens, parts in sparse.values():
            total[tokens] += _add_rows(parts, 0)
        return total


def _add_rows(parts: Sequence[tuple[Floats, Ints]], spare: int) -> Floats:
    """The sum of `table[rows]` over the parts, and `spare` rows of zeros for the index -1."""
    count, width = len(parts[0][1]), parts[0][0].shape[1]
    total = np.zeros((count + spare, width), np.float32)
    for start in range(0, count, _ROWS):
        block = total[start : min(start + _ROWS, count)]
        for table, rows in parts:
            block += table.take(rows[start : start + _ROWS], axis=0)
    return total


def _in_step(starts: Ints, ends: Ints) -> Iterator[list[Ints]]:
    """Sentences of like length, longest first, as the tokens at each step."""
    order = (starts - ends).argsort(kind="stable")
    for at in range(0, len(order), _SENTENCES):
        some = order[at : at + _SENTENCES]
        lengths = ends[some] - starts[some]
        steps = np.arange(lengths[0])
        tokens = steps[:, None] + starts[some]
        counts = (-lengths).searchsorted(-steps)
        yield [row[:count] for row, count in zip(tokens, counts.tolist(), strict=True)]


def viterbi(scores: Floats, transitions: Floats, first: Flags) -> Ints:
    starts = first.nonzero()[0]
    labels = np.zeros(len(scores), np.intp)
    moves = transitions[:, :, None]
    for steps in _in_step(starts, np.append(starts[1:], len(first))):
        best = [scores[steps[0]].T.copy()]  # label × sentence
        for tokens in steps[1:]:
            reached = np.maximum.reduce(best[-1][:, None, : len(tokens)] + moves)
            reached += scores.take(tokens, axis=0).T
            best.append(reached)
        following = np.zeros(0, np.intp)
        for tokens, reached in zip(steps[::-1], best[::-1], strict=True):
            reached[:, : len(following)] += transitions.take(following, axis=1)
            labels[tokens] = following = reached.argmax(0)
    return labels


def spans(labels: Ints, first: Flags) -> tuple[Ints, Ints, Ints]:
    """First tokens, last tokens and type numbers. Like conlleval, it forgives a stray I or L."""
    tokens = labels.nonzero()[0]
    types, places = np.divmod(labels[tokens] - 1, len(PLACES))
    begins = first[tokens] | (places == 0) | (places == 3)
    begins[:1] = True
    begins[1:] |= (np.diff(tokens) > 1) | (np.diff(types) != 0) | (places[:-1] >= 2)
    return tokens[begins], tokens[np.roll(begins, -1)], types[begins]


def lone_gains(scores: Floats, transitions: Floats) -> Floats:
    """By how much each token's best reading as a name by itself beats "no name", among O's."""
    best = np.full(len(scores), -np.inf, np.float32)
    for only in range(len(PLACES), len(transitions), len(PLACES)):
        moves = transitions[0, only] + transitions[only, 0] - 2 * transitions[0, 0]
        np.maximum(best, scores[:, only] + moves, out=best)
    return best - scores[:, 0]


def span_scores(scores: Floats, transitions: Floats, first: Ints, last: Ints) -> Floats:
    """Span × type: by how much each reading of a span beats "no name", among O's."""
    tokens, offsets, labels = _readings(first, last, len(transitions))
    before = np.roll(labels, 1, axis=0)
    before[offsets] = 0
    gains = scores[tokens[:, None], labels] - scores[tokens, :1] + transitions[before, labels]
    gains -= transitions[0, 0]
    leaving = transitions[labels[offsets + last - first], 0] - transitions[0, 0]
    total: Floats = np.add.reduceat(gains, offsets) + leaving
    return total


def span_probabilities(
    scores: Floats, transitions: Floats, opens: Flags, first: Ints, last: Ints
) -> Floats:
    """Span × type: the probability of exactly that name, by the forward-backward algorithm."""
    moves = np.exp(transitions.astype(np.float64))
    likely = np.exp(scores - scores.max(1, keepdims=True), dtype=np.float64)
    starts = np.append(opens.nonzero()[0], len(opens))
    sentences = np.unique(starts.searchsorted(first, "right")) - 1
    tokens, offsets, labels = _readings(first, last, len(transitions))
    arriving, leaving = _sweep(likely, moves, starts[sentences], starts[sentences + 1])
    arriving, leaving, likely = arriving[tokens], leaving[last], likely[tokens]
    likely /= (arriving * likely).sum(1, keepdims=True)
    ends = offsets + last - first
    leaving /= (arriving[ends] * likely[ends] * leaving).sum(1, keepdims=True)
    factors = moves[np.roll(labels, 1, axis=0), labels]
    factors[offsets] = arriving[offsets[:, None], labels[offsets]]
    factors *= np.take_along_axis(likely, labels, 1)
    ending = np.take_along_axis(leaving, labels[ends], 1)
    chances: Floats = (np.multiply.reduceat(factors, offsets) * ending).astype(np.float32)
    return chances


def _sweep(likely: _Doubles, moves: _Doubles, starts: Ints, ends: Ints) -> _Doubles:
    """The weight of the paths that reach each label of each token, from the left and from the
    right. Both directions step together, and each step starts from paths that sum to 1."""
    size, width = likely.shape
    both = np.ones((2, width, width + 1))  # the last column gives that sum
    both[:, :, :-1] = moves, moves.T
    mirrored = np.zeros((2, size), np.intp)
    inside = spread(starts, ends - starts)[0]
    mirrored[:, inside] = inside, (starts + ends - 1).repeat(ends - starts) - inside
    reached, sides = np.empty((2, size, width)), np.array([[0], [1]])
    for steps in _in_step(starts, ends):
        ahead = np.ones((2, len(steps[0]), width))
        for tokens in steps:
            places = mirrored.take(tokens, axis=1)
            reached[sides, places] = ahead = ahead[:, : len(tokens)]
            ahead = (ahead * likely.take(places, axis=0)) @ both
            ahead = ahead[..., :-1] / ahead[..., -1:]
    return reached


def _readings(first: Ints, last: Ints, width: int) -> tuple[Ints, Ints, Ints]:
    """The spans' tokens, where each span begins among them, and their labels under each type."""
    tokens, offsets = spread(first, last - first + 1)
    places = np.ones(len(tokens), np.intp)
    places[offsets + last - first] = 2
    places[offsets] = np.where(first == last, 3, 0)
    return tokens, offsets, np.arange(1, width, len(PLACES)) + places[:, None]
