"""Text as arrays of characters and their kinds, with all that does not show taken out."""

import unicodedata

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.document import INVISIBLE
from bsnlp_ner.tagger.hashing import Ints, code_points

UPPER, LOWER, DIGIT, CYRILLIC, LATIN, SIGN, SPACE, ODD = (1 << bit for bit in range(8))
LETTER = UPPER | LOWER
WORD = LETTER | DIGIT

# Each is read as the plain character beside it.
_VARIANTS = {
    **dict.fromkeys("’ʼ‘`´′", "'"),
    **dict.fromkeys("‐‑−", "-"),
    **dict.fromkeys("—―", "–"),
    **dict.fromkeys("«»„“”‟‚‹›″", '"'),
    **dict.fromkeys("\x0b\x0c\x85\u2028\u2029", "\n"),
    "…": ".",
}
_KINDS = np.zeros(0x110000, np.uint8)  # filled in as characters are met
_PLAIN = np.zeros(0x110000, np.uint32)  # 0 for those that are left out


def _learn(character: str) -> None:
    plain = _VARIANTS.get(character, character)
    category = unicodedata.category(plain)
    hidden = plain in INVISIBLE or category == "Mn"
    if plain != character or hidden:
        kind = ODD
    elif category[0] in "LM":
        script = unicodedata.name(plain, "").partition(" ")[0]
        kind = UPPER if plain.isupper() else LOWER
        kind |= {"CYRILLIC": CYRILLIC, "LATIN": LATIN}.get(script, 0)
    elif category[0] == "N":
        kind = DIGIT
    else:
        kind = SPACE if plain.isspace() or category in ("Cc", "Cs") else SIGN
    _PLAIN[ord(character)] = 0 if hidden else ord(plain)
    _KINDS[ord(character)] = kind


def kinds_of(codes: Ints) -> NDArray[np.uint8]:
    kinds = _KINDS.take(codes)
    if not kinds.all():
        for code in set(codes[kinds == 0].tolist()):
            _learn(chr(code))
        kinds = _KINDS.take(codes)
    return kinds


class Characters:
    """The `codes` and `kinds` of a text that begins with white space, and the way back to it."""

    def __init__(self, text: str) -> None:
        codes = code_points(text).copy()
        kinds = kinds_of(codes)
        odd = (kinds == ODD).nonzero()[0]
        codes[odd] = plain = _PLAIN.take(codes[odd])
        kinds[odd] = kinds_of(plain)
        self._hidden = hidden = odd[plain == 0]
        # For each hidden character, how many visible ones precede it.
        self._places = hidden - np.arange(len(hidden))
        self._accents = np.array([text[at] not in INVISIBLE for at in hidden.tolist()], bool)
        if len(hidden):
            codes, kinds = np.delete(codes, hidden), np.delete(kinds, hidden)
            accents = zip(hidden[self._accents], self._places[self._accents] - 1, strict=True)
            for at, letter in accents:
                # A háček joins its letter; a stress mark has no composed form and falls away.
                codes[letter] = ord(unicodedata.normalize("NFC", chr(codes[letter]) + text[at])[0])
        self.codes, self.kinds = codes, kinds

    def offsets(self, starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
        """Spans of `codes` as spans of the text, each with the accents on its last letter."""
        if not len(self._hidden):
            return starts, ends
        last = ends - 1 + self._places.searchsorted(ends - 1, "right")
        accents = np.concatenate([[0], self._hidden[self._accents]])
        accent = accents[self._places[self._accents].searchsorted(ends, "right")]
        return starts + self._places.searchsorted(starts, "right"), np.maximum(last, accent) + 1

    def places(self, offsets: Ints) -> Ints:
        """Offsets in the text as places in `codes`."""
        places: Ints = offsets - self._hidden.searchsorted(offsets)
        return places
