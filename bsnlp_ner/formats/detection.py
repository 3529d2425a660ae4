"""The language of a text that nothing else gives a language to."""

import math
from collections.abc import Collection

from bsnlp_ner.document import clean
from bsnlp_ner.errors import InputError

_PART = 500  # characters read at each of four places in a long text

# By how much a language without a model must lead, in log-probability per root of the length.
# Bosnian leads on a Croatian headline by less than 3, and English on one sentence by 8.
_CLEAR_LEAD = 3.0


def detect_language(text: str, codes: Collection[str], origin: str) -> str:
    """The likeliest of `codes`, unless the text is clearly in some other language."""
    text = text.strip()
    if len(text) > 4 * _PART:
        text = " ".join(text[at : at + _PART] for at in range(0, len(text), len(text) // 4 + 1))
    sample = clean(text)
    if not any(map(str.isalpha, sample)):
        return min(codes)  # no letters, no names: any model will do

    import py3langid  # its model takes half a second to load

    ranking: list[tuple[str, float]] = py3langid.rank(sample)
    likeliest, top = ranking[0]
    code, score = next((pair for pair in ranking if pair[0] in codes), ("", -math.inf))
    if top - score > _CLEAR_LEAD * math.sqrt(len(sample.encode())):
        raise InputError(
            f"{origin}: no model for its language, which looks like '{likeliest}'; "
            f"if it is one of {' '.join(sorted(codes))}, say which with --lang"
        )
    return code
