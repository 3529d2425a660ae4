"""Labelled documents as examples for the CRF: which tokens to learn from, and in what disguises."""

import random
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from bsnlp_ner.document import Document
from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.crf import PLACES, Crf
from bsnlp_ner.tagger.features import Group, features
from bsnlp_ner.tagger.hashing import Flags, Floats, Ints, Keys, join, number, salt, shorten
from bsnlp_ner.tagger.lexicon import Lexicon, mostly_named
from bsnlp_ner.tagger.tables import Table
from bsnlp_ner.tagger.words import Case

UNSURE = "?"  # the type of a span that is to be learned neither as a name nor as none

_REPEATS = 5  # a name that occurs more often than this is thinned out
_PLAIN_SHARE = 0.2  # of the stretches without a capital


@dataclass(frozen=True, slots=True)
class Examples:
    keys: Keys  # token × feature; 0 where a token lacks the feature
    labels: Ints
    first: Flags  # of a sequence
    prior: Floats | None  # another model's scores


@dataclass(frozen=True, slots=True)
class Thinning:
    """Drops repeated sentences, most plain words and, with `names`, most repeats of a name.

    A topic says `Brexit` ten thousand times, and from that a CRF learns the word instead of what
    names look like. Training gets faster too.
    """

    generator: np.random.Generator
    names: bool


def disguised(documents: Sequence[Document], seed: int) -> Iterator[Document]:
    """The documents, a few with wrapped lines or bare headings, and headlines in capitals."""
    chance = random.Random(seed).random
    for document in documents:
        text = document.text
        if not document.sentences and chance() < 0.07:
            text = re.sub(" ", lambda _: "\n" if chance() < 0.1 else " ", text)
        elif not document.sentences and chance() < 0.2:
            text = text.replace("\n\n", " \n")
        yield replace(document, text=text)
        headline = document.text.partition("\n")[0]
        if chance() < 0.25 and len(headline) == len(headline.upper()) < 300:
            mentions = tuple(m for m in document.mentions if m.end <= len(headline))
            sentences = document.sentences[:1]
            yield replace(document, text=headline.upper(), mentions=mentions, sentences=sentences)


def gold_labels(batch: Batch, types: Sequence[str]) -> Ints:
    """-1 on unsure spans."""
    labels = np.zeros(len(batch.words.of), np.intp)
    firsts, lasts, names = batch.marked()
    for first, last, name in zip(firsts.tolist(), lasts.tolist(), names, strict=True):
        if name == UNSURE:
            labels[first : last + 1] = -1
        elif not labels[first : last + 1].any():
            begins, inside, ends, only = 1 + len(PLACES) * types.index(name) + np.arange(4)
            labels[first:last], labels[last] = inside, ends
            labels[first] = begins if last > first else only
    return labels


def examples(
    batch: Batch,
    lexicon: Lexicon,
    types: Sequence[str],
    *,
    thin: Thinning | None = None,
    without: Collection[str] = (),
    dialect: str = "",
    prior: Crf | None = None,
    usage: Table | None = None,
) -> Examples:
    """A corpus with guidelines of its own names a `dialect`, a feature that soaks up its habits.

    Annotators overlook names, so an unmarked capital that is mostly in a name by `usage` is unsure.
    """
    labels = gold_labels(batch, types)
    if usage:
        capital = np.isin(batch.words.case, (Case.TITLE, Case.CAPITALS, Case.MIXED, Case.FOREIGN))
        labels[(capital & mostly_named(usage, batch.words))[batch.words.of] & (labels == 0)] = -1
    kept = _chosen(batch, labels, thin)
    tokens = kept.nonzero()[0]
    groups = list(features(batch, lexicon))
    columns = [
        np.append(keys, np.uint32(0))[things]
        for group in groups
        for things in [_things(group, len(labels))[tokens]]
        for name, keys in zip(group.names, group.keys, strict=True)
        if name.partition(".")[0] not in without
    ]
    case = batch.words.case[batch.words.of[tokens]].astype(np.uint64)
    columns.append(shorten(join(case, salt(dialect))) * bool(dialect))
    first = batch.tokens.first | ~np.roll(kept, 1)
    scores = prior.scores(groups)[tokens] if prior else None
    return Examples(np.array(columns).T.copy(), labels[tokens], first[tokens], scores)


def _things(group: Group, size: int) -> Ints:
    things = np.full(size, -1)
    things[slice(None) if group.tokens is None else group.tokens] = group.thing
    return things


def _chosen(batch: Batch, labels: Ints, thin: Thinning | None) -> Flags:
    first, words = batch.tokens.first, batch.words
    telling = (words.case[words.of] >= Case.TITLE) | (labels != 0)
    near = telling | np.roll(telling, 1) | np.roll(telling, -1) | np.roll(labels != 0, 2)
    opens = first | (near != np.roll(near, 1))
    stretch, starts = opens.cumsum() - 1, opens.nonzero()[0]
    kept: Flags = np.minimum.reduceat(labels, starts) >= 0
    chosen: Flags = kept[stretch]
    if thin is None:
        return chosen
    sentence, sentences = first.cumsum() - 1, first.nonzero()[0]
    placed = join(batch.tokens.hashes, np.arange(len(first)) - sentences[sentence])
    fresh = np.zeros(len(sentences), bool)
    fresh[number(np.add.reduceat(join(placed, np.uint64(0)), sentences))[0]] = True
    stems = number(words.stem[words.of])[1]
    repeats = np.bincount(stems, telling & fresh[sentence])[stems].clip(_REPEATS)
    chance = np.maximum.reduceat(telling * (_REPEATS / repeats) ** 0.7, starts)
    chance = np.where(near[starts], chance if thin.names else 1, _PLAIN_SHARE)
    kept &= thin.generator.random(len(starts)) < chance
    thinned: Flags = kept[stretch] & fresh[sentence]
    return thinned
