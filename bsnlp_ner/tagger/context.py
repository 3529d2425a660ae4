"""What surrounds a token, as small numbers for the features to join."""

from functools import cache

import numpy as np

from bsnlp_ner.language import NOUN_KINDS, Language
from bsnlp_ner.tagger.batch import Batch
from bsnlp_ner.tagger.hashing import Flags, Ints, join, number, spread
from bsnlp_ner.tagger.stems import stems_of
from bsnlp_ner.tagger.tables import Table, table
from bsnlp_ner.tagger.words import Case

_REACH = 5  # tokens, of a trigger or a noun
_LONGEST_TITLE = 8
_BREAKS = np.isin(np.arange(len(Case)), (Case.COMMA, Case.STOP, Case.OPEN_BRACKET))


def previous(values: Ints, first: Flags) -> Ints:
    """-1 at the start of a sentence."""
    moved = np.empty_like(values)
    moved[1:] = values[:-1]
    moved[first] = -1
    return moved


def following(values: Ints, first: Flags) -> Ints:
    """-1 at the end of a sentence."""
    moved = np.empty_like(values)
    moved[:-1] = values[1:]
    moved[first.nonzero()[0] - 1] = -1
    return moved


def trigger(batch: Batch, case: Ints, capitals: Ints) -> Ints:
    """Before each capital, the nearest long lower-case word: `газета` in `газета «Вести»`."""
    words = np.full(len(case), -1)
    lower = case == Case.LOWER.value
    stops = (lower | batch.tokens.first).nonzero()[0]
    last = stops[stops.searchsorted(capitals, "right") - 1]
    words[capitals] = np.where(lower[last] & (capitals - last <= _REACH), batch.words.of[last], -1)
    return words


def elsewhere(batch: Batch, case: Ints, capitals: Ints) -> tuple[Ints, Ints]:
    """How else the document writes each token's stem, and where it first has each capital's
    inside a sentence (or -1)."""
    examples, same = number(join(batch.words.stem.take(batch.words.of), batch.tokens.document))
    named = (case[capitals] != Case.OPENING.value) & (case[capitals] != Case.HEADLINE.value)
    places = capitals[named][::-1]
    introduction = np.full(len(examples), -1)
    introduction[same[places]] = places
    seen = (introduction >= 0).astype(np.uint8)
    seen[same[(case == Case.LOWER.value) | (case == Case.SHORT.value)]] |= 2
    seen[np.bincount(same) > 2] |= 4
    return seen.take(same), introduction.take(same[capitals])


def quoted(batch: Batch, case: Ints) -> Ints:
    """Each token's place in a short quotation, and how the quotation begins."""
    places = np.zeros(len(case), np.uint8)
    marks = ((case == Case.OPEN_QUOTE.value) | (case == Case.CLOSE_QUOTE.value)).nonzero()[0]
    opens, closes = marks[:-1], marks[1:]
    lengths = closes - opens - 1
    pairs = (case[opens] == Case.OPEN_QUOTE.value) & (case[closes] == Case.CLOSE_QUOTE.value)
    pairs &= (lengths > 0) & (lengths <= _LONGEST_TITLE)
    pairs &= batch.tokens.document[opens] == batch.tokens.document[closes]
    opens, closes, lengths = opens[pairs], closes[pairs], lengths[pairs]
    places[spread(opens + 1, lengths)[0]] = 1 + 8 * case[opens + 1].repeat(lengths)
    places[opens + 1] += 1
    places[closes - 1] += 2
    return places


@cache
def _noun_kinds(language: Language) -> Table:
    listed = language.tagger.get("nouns", {})
    kinds = {w: at for at, kind in enumerate(NOUN_KINDS, 1) for w in listed.get(kind, "").split()}
    return table(stems_of(list(kinds), language), np.array(list(kinds.values()), np.uint8))


def nouns(batch: Batch, case: Ints, left: Ints) -> tuple[Ints, dict[str, Ints]]:
    """The tokens near a noun such as `ministerstvo` or `deník`, and what each sees of it.

    That is the kind of noun that the token is (k), that the next one is (n), or the one after
    a lower-case word (m); and the noun before it (h) at the distance d.
    """
    first, size = batch.tokens.first, len(case)
    kind = _noun_kinds(batch.language)(batch.words.stem).take(batch.words.of)
    places = kind.nonzero()[0]
    kinds, cases = kind[places], case[places]
    next_, second, head, distance = np.zeros((4, size + 1), np.uint8)
    inside = ~first[places]
    next_[places[inside] - 1] = (kinds * 32 + cases)[inside]
    short = inside & np.isin(left[places], (Case.LOWER, Case.SHORT)) & ~first[places - 1]
    short &= left[places - 1] >= Case.TITLE.value
    second[places[short] - 2] = kinds[short]
    # A noun heads a name if it has a capital, or the word before it has: `Dolní sněmovna`.
    named = np.isin(left[places], (Case.TITLE, Case.OPENING, Case.CAPITALS))
    heads = kinds * 4 + np.select([cases == Case.OPENING, cases >= Case.TITLE, named], [2, 1, 3])
    open_ = np.append(~first, False)
    for step in range(1, _REACH + 1):
        going = open_[places + 1]
        places, heads = places[going] + 1, heads[going]
        head[places], distance[places] = heads, min(step, 4)
        going = (kind[places] == 0) & ~_BREAKS[case[places]]
        places, heads = places[going], heads[going]
    near = (kind | (next_ | second | head)[:size]).nonzero()[0]
    parts = {"k": kind, "n": next_, "m": second, "h": head, "d": distance}
    return near, {letter: part[near] for letter, part in parts.items()}
