"""The user's own names, found in every inflection."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from bsnlp_ner.document import Document, ListedName
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.batch import Batch, prepare
from bsnlp_ner.tagger.hashing import Floats, Ints
from bsnlp_ner.tagger.words import Case

_SURE = 2.0  # log-odds at which a longer name that the CRF found outranks a listed part of it
_QUOTES = (Case.OPEN_QUOTE, Case.CLOSE_QUOTE)


@dataclass(slots=True)
class _Node:
    following: dict[str, _Node] = field(default_factory=dict)
    rows: list[tuple[int, str]] = field(default_factory=list)  # with the first word as written


class NameList:
    """`bases` gives all that a lower-case word may be a form of."""

    def __init__(
        self,
        rows: Sequence[ListedName],
        language: Language,
        bases: Callable[[str], Collection[str]],
    ) -> None:
        self.rows, self._bases, self._root = rows, bases, _Node()
        spellings = [(index, row.text) for index, row in enumerate(rows)]
        spellings += [(index, row.base) for index, row in enumerate(rows) if row.base]
        batch = prepare([Document(text=text, lang="") for _, text in spellings], language)
        names: list[list[int]] = [[] for _ in spellings]
        for word, name in zip(batch.words.of.tolist(), batch.tokens.document.tolist(), strict=True):
            names[name].append(word)
        for (index, _), name in zip(spellings, names, strict=True):
            while name and batch.words.case[name[0]] in _QUOTES:
                name = name[1 : -1 if batch.words.case[name[-1]] in _QUOTES else None]
            node = self._root
            for word in name:
                node = node.following.setdefault(_key(batch.words.lower[word]), _Node())
            if name:
                node.rows.append((index, batch.words.written[name[0]]))
        # No inflection changes a word's first letter, and only a name in lower case can begin so.
        self._initials = {written[0] for _, written in _all_rows(self._root)}
        self._initials |= {initial.upper() for initial in self._initials}

    def overrule(self, batch: Batch, first: Ints, last: Ints, gains: Floats) -> tuple[Ints, ...]:
        """Which of the CRF's spans stay, and the first tokens, last tokens and rows of ours."""
        capital = np.isin(batch.words.case, (Case.TITLE, Case.CAPITALS, Case.FOREIGN, Case.MIXED))
        capitals = np.append(0, capital[batch.words.of].cumsum())
        kept = np.ones(len(first), bool)
        ours = []
        for start, end, row in self._matches(batch):
            low, high = last.searchsorted(start), first.searchsorted(end, "right")
            if high - low == 1 and first[low] <= start and end <= last[low]:
                # `Warszawa` is listed, but the text says `Uniwersytet w Warszawie`.
                more = capitals[last[low] + 1] - capitals[first[low]]
                more += (
                    batch.words.case[batch.words.of[first[low]]] == Case.OPENING
                    and first[low] < start
                    and gains[low].max() > 2 * _SURE
                )
                if more > capitals[end + 1] - capitals[start] and gains[low].max() > _SURE:
                    continue
            kept[low:high] = False
            if self.rows[row].type is not None:
                ours.append((start, end, row))
        return kept.nonzero()[0], *np.array(ours, np.intp).reshape(-1, 3).T

    def _matches(self, batch: Batch) -> Iterator[tuple[int, int, int]]:
        """Longest first from left to right, and of equally long ones the least inflected."""
        words, known = batch.words, dict[int, list[str]]()

        def keys(word: int) -> list[str]:
            if word not in known:
                lower = words.lower[word]
                known[word] = [*dict.fromkeys(map(_key, [lower, *sorted(self._bases(lower))]))]
            return known[word]

        begins = [
            written[0] in self._initials and any(key in self._root.following for key in keys(word))
            for word, written in enumerate(words.written)
        ]
        sequence, stops = words.of.tolist(), [*batch.tokens.first.tolist(), True]
        free = 0
        for start in np.array(begins, bool)[words.of].nonzero()[0].tolist():
            nodes, end, best = [self._root], start, None
            while start >= free and nodes and (end == start or not stops[end]):
                nodes = [
                    node.following[key]
                    for node in nodes
                    for key in keys(sequence[end])
                    if key in node.following
                ]
                written = words.written[sequence[start]]
                rows = (row for node in nodes for row, like in node.rows if _cased(written, like))
                if (row := next(rows, None)) is not None:
                    best = (start, end, row)
                end += 1
            if best:
                free = best[1] + 1
                yield best


def _key(lower: str) -> str:
    return lower.replace("ё", "е")


def _cased(written: str, listed: str) -> bool:
    """`Kos` is not the bird `kos`, and `PES` is not `Pes`."""
    if listed.isupper() and 1 < len(listed) <= 4:
        return written[:2].isupper()
    return written[0].isupper() or not listed[0].isupper()


def _all_rows(root: _Node) -> Iterator[tuple[int, str]]:
    nodes = [root]
    while nodes:
        node = nodes.pop()
        yield from node.rows
        nodes.extend(node.following.values())
