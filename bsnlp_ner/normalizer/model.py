"""What a language's normalizer has learned, and the files that hold it."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field

import marisa_trie
import numpy as np
import orjson
from numpy.typing import NDArray

from bsnlp_ner.normalizer.features import SLOTS
from bsnlp_ner.normalizer.grammar import Rule

STEP = 1 / 16  # weights are stored as whole multiples of this

# The bits of a lexicon entry. Above them is the word's frequency.
MALE, FEMALE, SURNAME, PLACE, ENGLISH = (1 << bit for bit in range(5))
KIND_BITS = 5


@dataclass(frozen=True)
class Lexicon:
    """Words that the dictionary may lack: which name lists have each, and how frequent it is."""

    words: marisa_trie.Trie
    entries: bytes  # by the word's number in the trie

    @classmethod
    def of(cls, entries: Mapping[str, int]) -> Lexicon:
        words = marisa_trie.Trie(sorted(entries), num_tries=2, cache_size=marisa_trie.TINY_CACHE)
        return cls(words, bytes(entries[words.restore_key(at)] for at in range(len(words))))


@dataclass(frozen=True)
class Model:
    """`memory` maps a type, then a folded name, to its base, or to "" if it is one already."""

    weights: NDArray[np.float32] = field(default_factory=lambda: np.zeros(SLOTS, np.float32))
    rules: tuple[Rule, ...] = ()  # besides those of the language file
    lexicon: Lexicon = field(default_factory=lambda: Lexicon.of({}))
    memory: Mapping[str, Mapping[str, str]] = field(default_factory=dict)


def has_model(files: Mapping[str, bytes], code: str) -> bool:
    return f"normalizer/{code}.json" in files


def read_model(files: Mapping[str, bytes], code: str) -> Model:
    table = orjson.loads(files[f"normalizer/{code}.json"])
    arrays = np.load(io.BytesIO(files[f"normalizer/{code}.npz"]), allow_pickle=False)
    weights = np.zeros(SLOTS, np.float32)
    weights[np.cumsum(arrays["gaps"])] = arrays["weights"] * STEP
    words = marisa_trie.Trie().frombytes(files[f"normalizer/{code}.marisa"])
    return Model(
        weights,
        tuple(Rule(*rule) for rule in table["rules"]),
        Lexicon(words, arrays["entries"].tobytes()),
        table["memory"],
    )


def write_model(model: Model, code: str) -> dict[str, bytes]:
    steps = np.rint(model.weights / STEP).astype(np.int16)
    slots = np.flatnonzero(steps)
    arrays = io.BytesIO()
    np.savez_compressed(
        arrays,
        gaps=np.diff(slots, prepend=0).astype(np.uint32),
        weights=steps[slots],
        entries=np.frombuffer(model.lexicon.entries, np.uint8),
    )
    table = {"rules": [tuple(rule) for rule in model.rules], "memory": model.memory}
    return {
        f"normalizer/{code}.json": orjson.dumps(table, option=orjson.OPT_SORT_KEYS),
        f"normalizer/{code}.npz": arrays.getvalue(),
        f"normalizer/{code}.marisa": model.lexicon.words.tobytes(),
    }
