"""What the tagger knows of words before it looks at their context."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bsnlp_ner.document import Document
from bsnlp_ner.language import Language, parse_language
from bsnlp_ner.tagger.batch import Batch, prepare
from bsnlp_ner.tagger.hashing import Flags, Hashes, Ints, join, number, salt
from bsnlp_ner.tagger.tables import Table, phrase_table, table
from bsnlp_ner.tagger.words import Case, Words

# The kinds of listed names, four bits of the `listed` table for each sort.
LISTED = {
    "place": ("country", "region", "large city", "city"),
    "person": ("forename", "surname", "frequent name part", "name part"),
    "thing": ("organisation", "product", "event"),
}
_SHARES = (0.02, 0.25, 0.6, 0.9)


@dataclass(frozen=True, slots=True)
class Lexicon:
    classes: Table  # a stem's classes of meaning, from a pretrained encoder
    listed: Table  # phrases of public name lists, by kind
    learned: Table  # phrases marked in training, by type
    usage: Table  # how often a word was in a name in training, and of which type
    capitals: Table  # how often a stem is capitalised inside a sentence


def class_keys(stems: Hashes, code: str) -> Hashes:
    """With the code "", the keys for whichever language has the stem."""
    return join(stems, salt(code))


def usage_keys(words: Words) -> Hashes:
    return join(words.stem, (words.case >= Case.TITLE.value).view(np.uint8))


def list_names(kinds: Mapping[str, set[str]]) -> Table:
    phrases = []
    for bit, kind in enumerate(kind for sort in LISTED.values() for kind in sort):
        if not (names := kinds.get(kind)):
            continue
        documents = [Document(text=name, lang="") for name in sorted(names)]
        batch = prepare(documents, parse_language('code = "any"', ""))
        lengths = np.bincount(batch.tokens.document, minlength=len(names))
        bits = np.full(len(names), 1 << bit)
        phrases.append(
            (batch.words.stem[batch.words.of], lengths.cumsum() - lengths, lengths, bits)
        )
    return phrase_table(phrases)


def learn_names(batches: Sequence[Batch], types: Sequence[str]) -> tuple[Table, Table]:
    """The `learned` and `usage` tables for these labelled documents."""
    phrases, keys, labels = [], [np.zeros(0, np.uint64)], [np.zeros(0, np.intp)]
    for batch in batches:
        first, last, names = batch.marked()
        kinds = np.array([types.index(name) if name in types else -1 for name in names], np.intp)
        label = np.zeros(len(batch.words.of), np.intp)
        for start, end, kind in zip(first.tolist(), last.tolist(), kinds.tolist(), strict=True):
            label[start : end + 1] = kind + 1 if kind >= 0 else -1
        # A capital that only opens a sentence says nothing against the name that is spelt so.
        words = batch.words
        common = np.isin(words.case, (Case.OPENING, Case.HEADLINE))[words.of] & (label == 0)
        key = np.where(
            common, join(words.stem, np.uint64(0))[words.of], usage_keys(words)[words.of]
        )
        keys.append(key[label >= 0])
        labels.append(label[label >= 0])
        lengths = np.where(kinds >= 0, last - first + 1, 0)
        phrases.append((batch.words.stem[batch.words.of], first, lengths, 1 << kinds % 15))
    distinct, counts = _count(np.concatenate(keys), np.concatenate(labels), len(types) + 1)
    share = np.digitize(1 - counts[:, 0] / counts.sum(1), _SHARES)
    usage = np.where(share > 0, counts[:, 1:].argmax(1) * 8 + share + 1, 1).astype(np.uint16)
    telling = (share > 0) | (counts[:, 0] > 1)
    return phrase_table(phrases), table(distinct[telling], usage[telling])


def mostly_named(usage: Table, words: Words) -> Flags:
    return usage(usage_keys(words)) % 8 > _SHARES.index(0.6) + 1


def count_capitals(batches: Sequence[Batch]) -> Table:
    """The `capitals` table, which needs no labels."""
    keys, capitals = [np.zeros(0, np.uint64)], [np.zeros(0, np.intp)]
    for batch in batches:
        case = batch.words.case[batch.words.of]
        inside = np.isin(case, (Case.LOWER, Case.SHORT, Case.TITLE, Case.CAPITALS, Case.MIXED))
        keys.append(batch.words.stem[batch.words.of][inside])
        capitals.append((case[inside] >= Case.TITLE).astype(np.intp))
    distinct, counts = _count(np.concatenate(keys), np.concatenate(capitals), 2)
    return table(
        distinct, (np.digitize(counts[:, 1] / counts.sum(1), _SHARES) + 1).astype(np.uint8)
    )


def _count(keys: Hashes, labels: Ints, width: int) -> tuple[Hashes, Ints]:
    examples, numbers = number(keys)
    counts = np.bincount(numbers * width + labels, minlength=len(examples) * width)
    return keys[examples], counts.reshape(-1, width)


def word_classes(classes: Table, stems: Hashes, language: Language) -> Ints:
    found = classes(class_keys(stems, language.code))
    missing = (found[:, 0] == 0).nonzero()[0]
    found[missing] = classes(class_keys(stems[missing], ""))
    return found
