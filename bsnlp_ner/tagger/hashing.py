"""Strings as numbers, so that numpy can treat all the words of a batch at once.

Trained models hold these numbers: a change here is a new model format.
"""

import zlib
from functools import cache, cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
Keys = NDArray[np.uint32]
Ints = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Floats = NDArray[np.float32]

_BASE = 0x9E3779B97F4A7C15
_MIX = np.uint64(0xD6E8FEB86659FD93)
_HALF = np.uint64(32)
_EMPTY = np.iinfo(np.uint32).max


def code_points(text: str) -> NDArray[np.uint32]:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


@cache
def _powers(base: int, bits: int) -> Hashes:
    return np.full(1 << bits, base, np.uint64).cumprod(dtype=np.uint64)


class Substrings:
    """A rolling hash over a text: any slice is hashed in constant time."""

    def __init__(self, codes: Ints) -> None:
        bits = max(len(codes).bit_length(), 16)
        self._inverses = _powers(pow(_BASE, -1, 1 << 64), bits)
        self._sums = np.zeros(len(codes) + 1, np.uint64)
        np.multiply(codes, _powers(_BASE, bits)[: len(codes)], out=self._sums[1:])
        self._sums.cumsum(out=self._sums)

    def __call__(self, starts: Ints, ends: Ints) -> Hashes:
        return (self._sums[ends] - self._sums[starts]) * self._inverses[starts]


class Lines:
    """The lines of a text, each closed by a newline, with hashes of them and of their ends."""

    def __init__(self, text: str) -> None:
        self.codes = code_points(text)
        self.ends = (self.codes == ord("\n")).nonzero()[0]
        self.starts = np.concatenate([[0], self.ends + 1])[:-1]
        self._hash = Substrings(self.codes)

    @cached_property
    def whole(self) -> Hashes:
        return self._hash(self.starts, self.ends)

    def prefix(self, length: int | Ints) -> Hashes:
        return self._hash(self.starts, np.minimum(self.starts + length, self.ends))

    def suffix(self, length: int | Ints) -> Hashes:
        return self._hash(np.maximum(self.ends - length, self.starts), self.ends)


@cache
def salt(name: str) -> np.uint64:
    return np.uint64((zlib.crc32(name.encode()) + 1) * _BASE % (1 << 64))


def _stir(hashes: Hashes) -> Hashes:
    stirred = hashes >> _HALF
    stirred ^= hashes
    stirred *= _MIX
    return stirred


def join(first: Hashes, second: Ints | np.uint64) -> Hashes:
    """One hash for a pair."""
    return _stir(first) + second.astype(np.uint64, copy=False)


def shorten(hashes: Hashes) -> Keys:
    """31 well-mixed bits: half the size on disk, and one false hit in some thousands of misses."""
    return (_stir(hashes) >> np.uint64(33)).astype(np.uint32)


def number(values: Ints) -> tuple[Ints, Ints]:
    """Where each distinct value first occurs, and the number of each item's value among those."""
    # Sorting values that carry their own place is several times faster than np.unique's argsort.
    bits = np.uint64(len(values).bit_length())
    hashes = values.astype(np.uint64, copy=False)
    packed = _stir(hashes) >> bits << bits | np.arange(len(values), dtype=np.uint64)
    packed.sort()
    order = (packed & ((np.uint64(1) << bits) - np.uint64(1))).view(np.int64)
    ordered = hashes[order]
    new = np.ones(len(values), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=new[1:])
    numbers = np.empty(len(values), np.intp)
    numbers[order] = new.cumsum() - 1
    return order[new], numbers


def spread(starts: Ints, lengths: Ints) -> tuple[Ints, Ints]:
    """Every item of some ranges, and where each range begins among them."""
    offsets = lengths.cumsum() - lengths
    return np.arange(lengths.sum()) + (starts - offsets).repeat(lengths), offsets


class Index:
    """Finds keys among sorted `keys` by linear probing, many at a time."""

    def __init__(self, keys: Keys) -> None:
        bits = min(len(keys).bit_length() + 1, 31)
        self._shift = np.uint32(31 - bits)
        ranks = np.arange(len(keys), dtype=np.int32)
        slots = np.maximum.accumulate((keys >> self._shift).astype(np.int32) - ranks) + ranks
        size = max(1 << bits, int(slots.max(initial=0)) + 1) + 1
        self._keys = np.full(size, _EMPTY, np.uint32)
        self._keys[slots] = keys
        self._rows = np.zeros(size, np.int32)
        self._rows[slots] = ranks + 1

    def __call__(self, keys: Keys) -> Ints:
        """Each key's place counted from 1, or 0 if it is absent."""
        wanted = keys.ravel()
        slots = (wanted >> self._shift).astype(np.intp)
        found = self._keys.take(slots)
        behind = (found < wanted).nonzero()[0]
        while len(behind):
            slots[behind] = moved = slots[behind] + 1
            found[behind] = next_keys = self._keys.take(moved)
            behind = behind[next_keys < wanted[behind]]
        rows: Ints = self._rows.take(slots) * (found == wanted)
        return rows.reshape(keys.shape)
