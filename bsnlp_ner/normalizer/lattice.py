"""All the readings of many names at once, and how likely each is.

The words of a name that inflect share one gender and case. So a name has a chain for each such
pair that any of its words allows, and a path along a chain gives every word a role.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.normalizer import features
from bsnlp_ner.normalizer.features import TYPES, number
from bsnlp_ner.normalizer.grammar import ADJECTIVE, LEAD, NOUN, TAIL
from bsnlp_ner.normalizer.readings import Reader, Word
from bsnlp_ner.normalizer.spelling import QUOTES, fold

Floats = NDArray[np.float64]
Integers = NDArray[np.intp]

# A path's states are the roles, then an adjective after its noun, then the edge of the name.
LATE, EDGE = 4, 5
_ALLOWED = np.ones((6, 6))
_ALLOWED[[EDGE, LEAD], TAIL] = 0  # a tail follows a word that inflects
_ALLOWED[TAIL:EDGE, LEAD] = 0
_ALLOWED[[EDGE, LEAD, ADJECTIVE], LATE] = 0
_ALLOWED[[TAIL, NOUN, LATE], ADJECTIVE] = 0
_TYPES = {type: at for at, type in enumerate(TYPES)} | {"MISC": TYPES.index("PRO")}
_OPENERS = frozenset(QUOTES + "(")
_pack_place = struct.Struct(f"{len(features.PLACE_FACTS)}I").pack
_BLOCK = 4096  # readings whose features are hashed at a time, so that they stay in the cache


class Phrase(NamedTuple):
    """A name to work out. It has at least one word."""

    parts: list[str]  # gaps and words by turns
    type: str
    before: str | None = None  # the word before it, or "" at the start of a sentence
    analysis: Sequence[tuple[str, str]] = ()  # a lemma and a case for each word
    sight: Sequence[int] = ()  # in training, how much may be looked up of each word


def telling_word(before: Mapping[str, int], reader: Reader) -> str | None:
    """Of the words seen before a name, the one that says most about its case."""
    if len(before) < 2:
        return next(iter(before), None)
    total = sum(before.values())
    return max(before, key=lambda w: (w in reader.governs and 5 * before[w] >= total, before[w], w))


class Lattice:
    """A token is a word in a name. Phrases must come in order of falling length."""

    def __init__(self, phrases: Sequence[Phrase], reader: Reader) -> None:
        self.words: list[Word] = []
        facts: list[bytes] = []
        for phrase in phrases:
            _describe(phrase, reader, self.words, facts)
        words = self.words
        lengths = np.array([len(phrase.parts) // 2 for phrase in phrases])
        self.types = np.array([_TYPES.get(phrase.type, 0) for phrase in phrases])
        self.token_name = np.repeat(np.arange(len(phrases)), lengths)
        first_token = np.cumsum(lengths) - lengths

        tokens = np.arange(len(words))
        sizes = np.array([len(word.bases) for word in words])
        self.first_candidate = np.cumsum(sizes) - sizes
        self.candidate_token = np.repeat(tokens, sizes)
        self.candidate_facts = _matrix([w.candidates for w in words], len(features.CANDIDATE_FACTS))
        self._token_facts = _matrix(facts, len(features.TOKEN_FACTORS))
        self._rule_hashes = reader.hashes

        readings = _matrix([word.readings for word in words], 2).astype(np.intp)
        self.rule = readings[:, 0]
        self.token = np.repeat(tokens, [len(word.readings) // 8 for word in words])
        self.candidate = readings[:, 1] + self.first_candidate[self.token]
        self.role = reader.roles[self.rule]
        self.name = self.token_name[self.token]

        # Chains are in the order of their names, so those that reach a position come first.
        width = int(reader.tags.max()) + 1
        keys = self.name * width + reader.tags[self.rule]
        used = np.zeros(len(phrases) * width, bool)
        used[keys] = True
        chains = np.flatnonzero(used)
        self._chain_name = chains // width
        self._untagged = chains % width == 0
        self._counts = np.bincount(lengths[self._chain_name] - 1)[::-1].cumsum()[::-1].tolist()
        self._starts = np.cumsum([0, *self._counts]).tolist()
        self._cell_token = np.concatenate(
            [first_token[self._chain_name[:count]] + at for at, count in enumerate(self._counts)]
        )
        position = self.token - first_token[self.name]
        cell = np.array(self._starts)[position] + (np.cumsum(used) - 1)[keys]
        self._slot = cell * EDGE + self.role
        self._kept = np.flatnonzero(self.role == LEAD)  # each token's TAIL reading is the next

    def slots(self, start: int = 0, stop: int | None = None) -> NDArray[np.uint32]:
        """The weights' slots for a run of readings, a column for each feature."""
        token, candidate = self.token[start:stop], self.candidate[start:stop]
        low, high = token[0], token[-1] + 1
        first = self.first_candidate[low]
        last = self.first_candidate[high] if high < len(self.words) else None
        hashes = self.candidate_facts[first:last] @ features.CANDIDATE_FACTORS
        by_token = self._token_facts[low:high] @ features.TOKEN_FACTORS
        hashes += by_token.take(self.candidate_token[first:last] - low, axis=0)
        slots: NDArray[np.uint32] = hashes.take(candidate - first, axis=0)
        slots += self._rule_hashes.take(self.rule[start:stop], axis=0)
        slots >>= 32 - features.BITS
        return slots

    def potentials(self, weights: NDArray[np.float32]) -> Floats:
        blocks = range(0, len(self.rule), _BLOCK)
        return exponent(
            np.concatenate([weights.take(self.slots(at, at + _BLOCK)).sum(axis=1) for at in blocks])
        )

    def marginals(
        self,
        potentials: Floats,
        steps: Floats,
        counts: Floats | None = None,
        scale: Floats | None = None,
    ) -> Floats:
        """The probability of each reading, by the forward-backward algorithm.

        All are 0 in a name with no path. For training, each name's are multiplied by its `scale`,
        and the expected steps from role to role are added to `counts`.
        """
        cells = np.bincount(self._slot, potentials, EDGE * self._starts[-1]).reshape(-1, EDGE)
        cells[:, LATE] = cells[:, ADJECTIVE]
        cells[:, LEAD] = potentials[self._kept][self._cell_token]
        cells[:, TAIL] = potentials[self._kept + 1][self._cell_token]
        types = self.types[self._chain_name]
        opening, closing = steps[types, EDGE, :EDGE], steps[types, :EDGE, EDGE]
        closing[:, LEAD] *= self._untagged  # so that "all words stay" is counted once
        sizes, starts = [*self._counts, 0], self._starts
        inner = steps[types[: sizes[1]], :EDGE, :EDGE]

        reach = np.empty_like(cells)  # of the paths up to a cell, and then from it on
        rest = np.empty_like(cells)
        reach[: sizes[0]] = opening
        for at in range(1, len(self._counts)):
            past = slice(starts[at - 1], starts[at - 1] + sizes[at])
            here = slice(starts[at], starts[at + 1])
            reach[here] = np.einsum("ca,cab->cb", reach[past] * cells[past], inner[: sizes[at]])
        for at in reversed(range(len(self._counts))):
            going = sizes[at + 1]
            rest[starts[at] + going : starts[at + 1]] = closing[going : sizes[at]]
            if going:
                then = slice(starts[at + 1], starts[at + 2])
                rest[starts[at] : starts[at] + going] = np.einsum(
                    "cab,cb->ca", inner[:going], rest[then] * cells[then]
                )
        paths = np.einsum("ca,ca,ca->c", opening, cells[: sizes[0]], rest[: sizes[0]])
        totals = np.bincount(self._chain_name, paths)
        share = np.divide(
            1 if scale is None else scale, totals, out=np.zeros_like(totals), where=totals > 0
        )

        through = reach * rest
        through[:, ADJECTIVE] += through[:, LATE]
        result: Floats = through.ravel()[self._slot]
        for role in (LEAD, TAIL):
            result[self._kept + role] = np.bincount(self._cell_token, through[:, role])
        if counts is not None:
            by_type = np.eye(len(steps))[types] * share[self._chain_name, None]
            ahead, behind = rest * cells, reach * cells
            counts[:, EDGE, :EDGE] += by_type.T @ (opening * ahead[: sizes[0]])
            for at, going in enumerate(sizes[1:]):
                here, then = starts[at], starts[at + 1]
                ends = behind[here + going : then] * closing[going : sizes[at]]
                counts[:, :EDGE, EDGE] += by_type[going : sizes[at]].T @ ends
                pairs = behind[here : here + going, :, None] * ahead[then : then + going, None]
                pairs *= inner[:going]
                counts[:, :EDGE, :EDGE] += np.tensordot(by_type[:going], pairs, (0, 0))
        result *= potentials
        result *= share[self.name]
        return result

    def best(self, marginals: Floats) -> list[int]:
        """For each token, which of its bases is the likeliest."""
        chance = np.bincount(self.candidate, marginals, len(self.candidate_token))
        top = np.maximum.reduceat(chance, self.first_candidate)
        found = np.where(chance == top[self.candidate_token], np.arange(len(chance)), len(chance))
        best: list[int] = (
            np.minimum.reduceat(found, self.first_candidate) - self.first_candidate
        ).tolist()
        return best


def exponent(scores: NDArray[np.float32]) -> Floats:
    return np.exp(np.clip(scores, -60, 60), dtype=np.float64)


def step_potentials(weights: NDArray[np.float32]) -> Floats:
    """By type, how well each role follows another, from the weights at `features.STEPS`."""
    return exponent(weights.sum(axis=-1)) * _ALLOWED


def _matrix(rows: list[bytes], width: int) -> NDArray[np.uint32]:
    return np.frombuffer(b"".join(rows), np.uint32).reshape(-1, width)


def _describe(phrase: Phrase, reader: Reader, tokens: list[Word], facts: list[bytes]) -> None:
    """Add the phrase's words to `tokens`, and their WORD_FACTS and PLACE_FACTS to `facts`."""
    parts, type, before, analysis, sight = phrase
    texts = parts[1::2]
    if analysis:
        words = [reader.word(t, fold(lemma)) for t, (lemma, _) in zip(texts, analysis, strict=True)]
    elif len(sight) == len(texts):
        words = [reader.word(text, "", each) for text, each in zip(texts, sight, strict=True)]
    else:
        words = list(map(reader.word, texts))
    tokens += words
    type_number = _TYPES.get(type, 0)
    context = (0, 0, 0)
    if before is not None:
        governs = number(reader.governs.get(before, "?")) if before else 1
        context = (number(before) + 1 & 0xFFFFFFFF, number(before[-2:]) + 1 & 0xFFFFFFFF, governs)
    last = len(words) - 1
    beyond = 0  # past a preposition, or inside quotation marks or brackets
    for at, word in enumerate(words):
        gap, after = parts[2 * at], parts[2 * at + 2]
        left = words[at - 1] if at else None
        right = words[at + 1] if at < last else None
        if left and (left.kind & 63 == 1 or not _OPENERS.isdisjoint(gap)):
            beyond = 8
        facts += (
            word.facts,
            _pack_place(
                type_number,
                min(at, 2) + 4 * (at == last) + beyond,
                _GAPS.get(gap, 3) + 4 * _GAPS.get(after, 3),
                left.kind if left else 0,
                right.kind if right else 0,
                left.number if left else 0,
                right.last2 if right else 0,
                *(context if at < 2 else (0, 0, 0)),
            ),
        )


_GAPS = {"": 0, " ": 0, "-": 1, ". ": 2, ".": 2}
