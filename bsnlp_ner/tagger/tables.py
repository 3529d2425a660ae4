"""Look-up tables from hashes to small numbers, and matching of phrases with them."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from bsnlp_ner.tagger.hashing import Flags, Hashes, Index, Ints, Keys, join, shorten

LONGEST_PHRASE = 12
_CONTINUES = 1 << 15  # in a phrase table: some longer phrase starts so


class Table:
    """`values` has a row of zeros, for whatever is absent, and then a row for each key."""

    def __init__(self, keys: Keys, values: Ints) -> None:
        self.keys, self.values = keys, values

    @cached_property
    def _index(self) -> Index:
        return Index(self.keys)

    def __call__(self, hashes: Hashes) -> Ints:
        return self.values.take(self._index(shorten(hashes)), axis=0)


def table(hashes: Hashes, values: Ints) -> Table:
    """Of values with one hash, the first is kept."""
    keys, firsts = np.unique(shorten(hashes), return_index=True)
    zeros = np.zeros((1, *values.shape[1:]), values.dtype)
    return Table(keys, np.concatenate([zeros, values[firsts]]))


def merged(first: Table, second: Table) -> Table:
    """Where both have a key, the first table's value stays."""
    keys, places = np.unique(np.append(first.keys, second.keys), return_index=True)
    return Table(keys, np.concatenate([first.values, second.values[1:]])[np.append(0, places + 1)])


def phrase_table(phrases: Iterable[tuple[Hashes, Ints, Ints, Ints]]) -> Table:
    """From (stems, starts, lengths, bits): each phrase maps to the union of its 15 bits."""
    hashes, values = [np.zeros(0, np.uint64)], [np.zeros(0, np.uint16)]
    for stems, starts, lengths, bits in phrases:
        live = ((lengths > 0) & (lengths <= LONGEST_PHRASE)).nonzero()[0]
        prefix = stems[starts[live]]
        for length in range(1, LONGEST_PHRASE + 1):
            more = lengths[live] > length
            hashes.append(prefix)
            values.append(np.where(more, _CONTINUES, bits[live]).astype(np.uint16))
            live = live[more]
            prefix = join(prefix[more], stems[starts[live] + length])
    return _union(shorten(np.concatenate(hashes)), np.concatenate(values))


def united(first: Table, second: Table) -> Table:
    """Two phrase tables as one."""
    return _union(
        np.append(first.keys, second.keys), np.append(first.values[1:], second.values[1:])
    )


def _union(keys: Keys, bits: Ints) -> Table:
    distinct, numbers = np.unique(keys, return_inverse=True)
    union = np.zeros(len(distinct) + 1, np.uint16)
    np.bitwise_or.at(union, numbers + 1, bits)
    return Table(distinct, union)


def match_phrases(phrases: Table, stems: Hashes, words: Ints, first: Flags) -> Ints:
    """Per token, the bits of the longest phrase of two or more words over it, and its place there.

    The place is in the two lowest bits: 1 at the start, 2 inside and 3 at the end.
    """
    marks = np.zeros(len(words), np.uint32)
    stops = np.append(first, True)
    starts = (phrases(stems) >= _CONTINUES).take(words).nonzero()[0]
    prefix = stems[words[starts]]
    for length in range(2, LONGEST_PHRASE + 1):
        more = ~stops[starts + length - 1]
        starts = starts[more]
        if not len(starts):
            break
        prefix = join(prefix[more], stems[words[starts + length - 1]])
        values = phrases(prefix)
        whole = (values % _CONTINUES).nonzero()[0]
        if len(whole):
            covered = starts[whole, None] + np.arange(length)
            places = np.array([1, *[2] * (length - 2), 3])
            marks[covered] = places + values[whole, None] % _CONTINUES * np.intp(4)
        more = values >= _CONTINUES
        starts, prefix = starts[more], prefix[more]
    return marks
