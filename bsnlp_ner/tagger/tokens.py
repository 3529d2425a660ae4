"""Tokens and sentences of many documents at once, as arrays with exact offsets."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from bsnlp_ner.document import Document
from bsnlp_ner.language import Language
from bsnlp_ner.tagger.characters import (
    CYRILLIC,
    DIGIT,
    LETTER,
    LOWER,
    SIGN,
    SPACE,
    UPPER,
    WORD,
    Characters,
)
from bsnlp_ner.tagger.hashing import Flags, Hashes, Ints, Lines, Substrings

_GAP = " \n\n "  # around documents, so that every rule may look a few characters aside
_WRAP_WIDTHS = (30, 132)
_LONGEST_SENTENCE = 512


@dataclass(frozen=True, slots=True)
class Tokens:
    """One item per token in every array but `origins`, which has one per document."""

    characters: Characters
    starts: Ints  # in `characters`
    ends: Ints
    hashes: Hashes
    document: Ints
    first: Flags  # of a sentence
    new_line: Flags  # after a line break that may end a heading or only wrap the line
    origins: Ints

    def offsets(self, first: Ints, last: Ints) -> tuple[Ints, Ints]:
        """Runs of tokens as offsets in their documents' texts."""
        starts, ends = self.characters.offsets(self.starts[first], self.ends[last])
        origins = self.origins[self.document[first]]
        return starts - origins, ends - origins


def tokenize(documents: Sequence[Document], language: Language) -> Tokens:
    """Either all the documents bring their own tokens, which are then kept, or none does."""
    characters = Characters(_GAP.join(["", *(document.text for document in documents), ""]))
    sizes = np.array([len(document.text) for document in documents], np.intp)
    origins = (sizes + len(_GAP)).cumsum() - sizes
    substrings = Substrings(characters.codes)
    places = characters.places(origins)
    if any(document.sentences for document in documents):  # an empty text has none
        starts, ends, first = _given_tokens(documents, origins, characters)
        new_line = np.zeros(len(starts), bool)
    else:
        starts, ends = _keep_full_stops(characters, *_split(characters), substrings, language)
        first, new_line = _line_breaks(characters, starts, ends, places)
        first |= _sentence_starts(characters, starts, ends)
        titles = np.array([len(document.title) for document in documents], np.intp)
        bodies = starts.searchsorted(characters.places(origins + titles))
        first[bodies[bodies < len(starts)]] = True
        _shorten_sentences(first, characters.kinds[starts] & LOWER > 0)
    document = np.arange(len(documents)).repeat(
        np.diff(starts.searchsorted(places), append=len(starts))
    )
    hashes = substrings(starts, ends)
    return Tokens(characters, starts, ends, hashes, document, first, new_line & ~first, origins)


def _given_tokens(
    documents: Sequence[Document], origins: Ints, characters: Characters
) -> tuple[Ints, Ints, Flags]:
    rows = [
        (origin + start, origin + end, index == 0)
        for document, origin in zip(documents, origins.tolist(), strict=True)
        for sentence in document.sentences
        for index, (start, end) in enumerate(sentence)
    ]
    starts, ends, first = np.array(rows, np.intp).reshape(-1, 3).T
    return characters.places(starts), characters.places(ends), first > 0


def _split(characters: Characters) -> tuple[Ints, Ints]:
    """Words, with the signs that belong inside them, and every other sign by itself."""
    codes, kinds = characters.codes, characters.kinds
    in_word = kinds & WORD > 0
    signs = (kinds == SIGN).nonzero()[0]
    signs = signs[in_word[signs - 1] & in_word[signs + 1]]
    sign, before, after = codes[signs], kinds[signs - 1], kinds[signs + 1]
    compound = (sign == ord("-")) | (sign == ord("'")) | (sign == ord("&"))  # NATO-a, Кам'янець
    number = ((sign == ord(".")) | (sign == ord(","))) & (before & after & DIGIT > 0)
    # Onet.pl and Leave.EU, but not J.Kowalski or a full stop that lacks its space.
    capitals = in_word[signs - 2] & (after & kinds[signs + 2] & UPPER > 0)
    address = (sign == ord(".")) & ((after & LOWER > 0) | capitals)
    in_word[signs[compound | number | address]] = True
    visible = kinds != SPACE
    apart = ~(in_word[1:] & in_word[:-1])
    return (apart & visible[1:]).nonzero()[0] + 1, (apart & visible[:-1]).nonzero()[0] + 1


@cache
def _abbreviations(language: Language) -> Hashes:
    words = language.tagger.get("abbreviations", ())
    return np.sort(Lines("\n" + "".join(f"{word}\n{word.title()}\n" for word in words)).whole)


def _keep_full_stops(
    characters: Characters, starts: Ints, ends: Ints, substrings: Substrings, language: Language
) -> tuple[Ints, Ints]:
    """Join the full stop to an initial or an abbreviation."""
    codes, kinds = characters.codes, characters.kinds
    words = (codes[ends] == ord(".")).nonzero()[0]
    start, end = starts[words], ends[words]
    known, hashes = _abbreviations(language), substrings(start, end)
    abbreviation = known.take(known.searchsorted(hashes), mode="clip") == hashes
    # `г. Самара` is a town, while `в 2020 г. Самара` begins a sentence.
    abbreviation &= (end - start > 1) | (kinds[start - 2] & DIGIT == 0)
    # In `витамин D. Мария` the scripts differ, so D is no initial.
    following = kinds[starts.take(words + 2, mode="clip")]
    initial = (end - start == 1) & (kinds[start] & UPPER > 0)
    initial &= ((kinds[start] ^ following) & CYRILLIC == 0) | (following & UPPER == 0)
    words = words[abbreviation | initial]
    ends[words] += 1
    return np.delete(starts, words + 1), np.delete(ends, words + 1)


def _sentence_starts(characters: Characters, starts: Ints, ends: Ints) -> Flags:
    codes, kinds = characters.codes[starts], characters.kinds[starts]
    stop = (codes == ord(".")) | (codes == ord("!")) | (codes == ord("?"))
    spaced = characters.kinds[ends] == SPACE
    # A closing quotation mark or bracket stays with the sentence that it closes.
    closer = (codes[1:] == ord('"')) | (codes[1:] == ord(")"))
    stop[1:] |= stop[:-1] & closer & ~spaced[:-1]
    first = np.zeros(len(starts), bool)
    first[1:] = stop[:-1] & (kinds[1:] & LOWER == 0) & (spaced[:-1] | (kinds[1:] & UPPER > 0))
    return first


def _line_breaks(
    characters: Characters, starts: Ints, ends: Ints, origins: Ints
) -> tuple[Flags, Flags]:
    """The tokens after an empty line, and those after a single break that is no clear wrap."""
    codes = characters.codes
    controls = (codes <= ord("\r")).nonzero()[0]
    feed, back = codes[controls] == ord("\n"), codes[controls] == ord("\r")
    breaks = controls[feed | (back & (codes[controls + 1] != ord("\n")))]
    following = starts.searchsorted(breaks)
    counts = np.bincount(following, minlength=len(starts) + 1)[:-1]
    first, single = counts > 1, counts == 1
    if single.any():
        lengths = np.diff(breaks, prepend=0) - 1
        # A document's first break is the one just before its origin.
        opening = breaks.searchsorted(origins) - 1
        widths = np.maximum.reduceat(lengths, opening)[
            opening.searchsorted(np.arange(len(breaks)), "right") - 1
        ]
        following = following.clip(max=len(starts) - 1)
        needed = lengths + 1 + ends[following] - starts[following]
        wrapped = (widths >= _WRAP_WIDTHS[0]) & (widths <= _WRAP_WIDTHS[1]) & (needed >= widths - 1)
        single[following[wrapped]] = False
    return first, single & (characters.kinds[starts] & LETTER != LOWER)


def _shorten_sentences(first: Flags, lower: Flags) -> None:
    """Decoding goes token by token, so cut endless sentences, between lower-case words if any."""
    starts = first.nonzero()[0]
    lengths = np.diff(starts, append=len(first))
    long = lengths > _LONGEST_SENTENCE
    for start, end in zip(starts[long], (starts + lengths)[long], strict=True):
        while end - start > _LONGEST_SENTENCE:
            window = lower[start + _LONGEST_SENTENCE // 2 : start + _LONGEST_SENTENCE + 1][::-1]
            start += _LONGEST_SENTENCE - (window[1:] & window[:-1]).argmax()
            first[start] = True
