"""Mending the edges of spans where the corpora have too few examples to teach the CRF."""

import numpy as np

from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.hashing import Flags, Ints, spread
from bsnlp_ner.tagger.words import Case


def surname_first(batch: Batch, first: Ints, last: Ints, person: Flags) -> tuple[Ints, Ints]:
    """A lone surname joins the first name and patronymic after it: `Орлова Анна Ильинична`."""
    endings = batch.language.tagger.get("patronymics")
    pairs = person[:-1] & person[1:] & (first[:-1] == last[:-1]) & (last[1:] == first[:-1] + 2)
    pairs &= (first[1:] == last[:-1] + 1) & ~batch.tokens.first[first[1:]]
    pairs &= ~batch.tokens.new_line[first[1:]]
    joined = [
        at
        for at in (pairs.nonzero()[0].tolist() if endings else ())
        if batch.words.lower[batch.words.of[last[at + 1]]].endswith(tuple(endings or ()))
    ]
    return np.delete(first, np.array(joined, np.intp) + 1), np.delete(last, joined)


def with_initials(batch: Batch, first: Ints, last: Ints, person: Flags) -> tuple[Ints, Ints]:
    """A lone surname takes the initials before it, and an initial the one after it."""
    tokens, case = batch.tokens, batch.words.case

    def initial(places: Ints) -> Flags:
        places = places.clip(0, len(tokens.first) - 1)
        dotted = tokens.characters.codes[tokens.ends[places] - 1] == ord(".")
        found: Flags = dotted & (case[batch.words.of[places]] == Case.INITIAL.value)
        return found

    surname = person & ((first == last) | initial(first))
    for _ in range(2):
        free = first - 1 > np.append(-1, last[:-1])
        first = first - (surname & free & initial(first - 1) & ~tokens.first[first])
    free = np.append(first[1:], len(tokens.first)) > last + 1
    return first, last + (person & free & initial(last) & initial(last + 1))


def balanced(batch: Batch, first: Ints, last: Ints) -> Ints:
    """The last tokens, past a closing quotation mark and short of a bracket that stays open."""
    tokens, offsets = spread(first, last - first + 1)
    case = batch.words.case[batch.words.of[tokens]]
    quotes = (case == Case.OPEN_QUOTE.value) * 1 - (case == Case.CLOSE_QUOTE.value)
    closes = batch.words.case[batch.words.of.take(last + 1, mode="clip")] == Case.CLOSE_QUOTE.value
    closes &= np.append(first[1:], len(batch.words.of)) > last + 1
    closes &= np.add.reduceat(quotes, offsets) > 0
    signs = batch.tokens.characters.codes[batch.tokens.starts[tokens]]
    opened, closed = (
        np.maximum.reduceat(np.where(signs == ord(sign), tokens, -1), offsets) for sign in "()"
    )
    return np.where((opened > closed) & (opened > first), opened - 1, last + closes)
