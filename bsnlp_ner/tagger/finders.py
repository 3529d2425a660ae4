"""From a batch to the spans that may be names: by the CRF, or by the baseline's list."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, Protocol

import numpy as np

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.crf import Crf, lone_gains, span_probabilities, span_scores, spans, viterbi
from bsnlp_ner.tagger.edges import balanced, surname_first, with_initials
from bsnlp_ner.tagger.features import features
from bsnlp_ner.tagger.hashing import Flags, Floats, Hashes, Ints, join
from bsnlp_ner.tagger.lexicon import Lexicon, usage_keys
from bsnlp_ner.tagger.stems import stems_of
from bsnlp_ner.tagger.words import Case

_NEAR_MISS = -4.0  # log-odds from which a word that the CRF passed over still joins the vote
_CERTAIN = 50.0


class Found(NamedTuple):
    """One item per span, in the order of the text."""

    first: Ints
    last: Ints
    gains: Floats  # per type, the log-odds against "no name"
    confidence: Floats  # per type, or no column if it was not asked for
    event: Flags  # it follows a word such as `epidemia`


class Finder(Protocol):
    @property
    def types(self) -> tuple[str, ...]: ...

    def find(self, batch: Batch, confidence: bool) -> Found: ...


def certain(first: Ints, last: Ints, kinds: Ints, width: int, confidence: bool) -> Found:
    gains = np.where(np.arange(width) == kinds[:, None], _CERTAIN, -_CERTAIN).astype(np.float32)
    sure = np.ones((len(first), width * confidence), np.float32)
    return Found(first, last, gains, sure, np.zeros(len(first), bool))


@dataclass(frozen=True, slots=True)
class Model:
    crf: Crf
    lexicon: Lexicon
    lexicon_types: tuple[str, ...]  # as the lexicon numbers them, which retraining only adds to

    @property
    def types(self) -> tuple[str, ...]:
        return self.crf.types

    def find(self, batch: Batch, confidence: bool) -> Found:
        transitions, opens = self.crf.transitions, batch.tokens.first
        scores = self.crf.scores(features(batch, self.lexicon))
        labels = viterbi(scores, transitions, opens)
        first, last, _ = spans(labels, opens)
        event, like_event = self._events(batch)
        lone = ((lone_gains(scores, transitions) > _NEAR_MISS) | like_event) & (labels == 0)
        first, last = (np.sort(np.append(side, lone.nonzero()[0])) for side in (first, last))
        is_person = np.array([type == "PER" for type in self.types])
        gains = span_scores(scores, transitions, first, last)
        doubtful = (gains.max(1) < 0) & (
            batch.words.case[batch.words.of[first]] == Case.TITLE.value
        )
        first, last = surname_first(batch, first, last, is_person[gains.argmax(1)] | doubtful)
        gains = span_scores(scores, transitions, first, last)
        sureness = (
            span_probabilities(scores, transitions, opens, first, last)
            if confidence
            else gains[:, :0]
        )
        event = event[first]
        first, last = with_initials(batch, first, last, is_person[gains.argmax(1)])
        return Found(first, balanced(batch, first, last), gains, sureness, event)

    def _events(self, batch: Batch) -> tuple[Flags, Flags]:
        """Unknown words after an event's noun, and the same words elsewhere in their document.

        No training topic teaches a CRF that a new word in lower case can name an epidemic.
        """
        words = batch.words
        event, alike = np.zeros((2, len(words.of)), bool)
        noun = (words.stem[:, None] == _event_nouns(batch.language)).any(1)
        if "EVT" not in self.types or not noun.any():
            return event, alike
        tokens = (noun.take(words.of[:-1]) & ~batch.tokens.first[1:]).nonzero()[0] + 1
        word, common = words.of[tokens], dictionary(batch.language)
        new = (
            self.lexicon.capitals(words.stem[word]) + self.lexicon.usage(usage_keys(words)[word])
            == 0
        )
        new &= (words.case[word] == Case.LOWER.value) | (
            words.case[word] >= Case.LOWER_FOREIGN.value
        )
        plain = [
            words.written[at].islower() and words.written[at].rpartition("-")[2] in common
            for at in word.tolist()
        ]
        tokens = tokens[new & ~noun[word] & ~np.array(plain, bool)]
        if len(tokens):
            keys = join(words.stem.take(words.of), batch.tokens.document)
            event[tokens], alike = True, np.isin(keys, keys[tokens])
        return event, alike


@cache
def _event_nouns(language: Language) -> Hashes:
    return stems_of(language.tagger.get("disasters", []), language)


@dataclass(frozen=True, slots=True)
class Baseline:
    """CoNLL-2003's: the complete training names that have one type only, longest first."""

    types: tuple[str, ...]
    names: Mapping[str, int]  # tokens joined by spaces; -1 for what only begins a name

    def find(self, batch: Batch, confidence: bool) -> Found:
        words = [batch.words.written[word] for word in batch.words.of.tolist()]
        stops = [*batch.tokens.first.tolist(), True]
        matches = []
        for first, phrase in enumerate(words):
            last = first
            while (kind := self.names.get(phrase)) is not None:
                if kind >= 0:
                    matches.append((first - last, first, last, kind))
                if stops[last := last + 1]:
                    break
                phrase = f"{phrase} {words[last]}"
        taken, rows = np.zeros(len(words), bool), []
        for _, first, last, kind in sorted(matches):
            if not taken[first : last + 1].any():
                taken[first : last + 1] = True
                rows.append((first, last, kind))
        firsts, lasts, kinds = np.array(sorted(rows), np.intp).reshape(-1, 3).T
        return certain(firsts, lasts, kinds, len(self.types), confidence)
