"""The distinct words of a batch. Whatever depends on the word alone is worked out once, here."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import cache

import numpy as np

from bsnlp_ner.language import Language
from bsnlp_ner.tagger.characters import (
    CYRILLIC,
    DIGIT,
    LATIN,
    LETTER,
    LOWER,
    SIGN,
    SPACE,
    UPPER,
    WORD,
)
from bsnlp_ner.tagger.hashing import Flags, Hashes, Ints, Lines, join, number, spread
from bsnlp_ner.tagger.stems import romanize, stem
from bsnlp_ner.tagger.tokens import Tokens


class Case(IntEnum):
    """How a word looks where it stands. From TITLE on, it may well be a name."""

    EDGE = 0  # beyond the sentence
    LOWER = 1
    SHORT = 2
    NUMBER = 3
    OPEN_QUOTE = 4
    CLOSE_QUOTE = 5
    COMMA = 6
    DASH = 7
    STOP = 8
    OPEN_BRACKET = 9
    SIGN = 10
    LOWER_FOREIGN = 11
    TITLE = 12
    OPENING = 13  # capitalised at the start of a sentence
    CAPITALS = 14
    HEADLINE = 15  # in a sentence that is all capitals
    MIXED = 16
    WITH_DIGITS = 17
    INITIAL = 18
    FOREIGN = 19  # Latin letters in Cyrillic text, or the reverse


_OPENS, _SHOUTS, _CLOSES, _JOINS = 1, 2, 3, 4  # roles that make one spelling into different words
_SIGNS = np.full(0x2100, Case.SIGN, np.intp)
for _signs, _case in {
    "\"'": Case.OPEN_QUOTE, ",;": Case.COMMA, "-–": Case.DASH, ".!?:": Case.STOP,
    "([": Case.OPEN_BRACKET,
}.items():  # fmt: skip
    _SIGNS[[ord(sign) for sign in _signs]] = _case

_LATIN_TWINS, _CYRILLIC_TWINS = "ABCEHIKMOPTXaceiopxyëï", "АВСЕНІКМОРТХасеіорхуёї"
_TO_CYRILLIC = str.maketrans(_LATIN_TWINS, _CYRILLIC_TWINS)
_TO_LATIN = str.maketrans(_CYRILLIC_TWINS, _LATIN_TWINS)


@dataclass(frozen=True, slots=True)
class Words:
    """`of` numbers each token's word; everything else has one item per word."""

    of: Ints
    written: list[str]
    lower: list[str]
    lower_lines: Lines
    plain_lines: Lines  # romanized
    stem: Hashes
    case: Ints
    shape: Ints


def distinct_words(tokens: Tokens, language: Language) -> Words:
    roles = _roles(tokens, language)
    examples, numbers = number(join(tokens.hashes, roles))
    starts, lengths = tokens.starts[examples], tokens.ends[examples] - tokens.starts[examples]
    places, firsts = spread(starts, lengths + 1)
    ends = firsts + lengths
    codes, kinds = tokens.characters.codes[places], tokens.characters.kinds[places]
    codes[kinds == SPACE] = ord("_")  # inside a token that the document brought
    codes[ends], kinds[ends] = ord("\n"), 0
    head, last = kinds[firsts], kinds[ends - 1]
    kinds[firsts] = 0
    rest = np.bitwise_or.reduceat(kinds, firsts)
    text = codes.tobytes().decode("utf-32-le")
    written = text.split("\n")[:-1]
    mixed = ((head | rest) & (CYRILLIC | LATIN) == CYRILLIC | LATIN).nonzero()[0]
    if len(mixed):
        for index in mixed.tolist():
            written[index] = re.sub(r"[^\W\d_]+", _one_script, written[index])
            if not re.search("[A-Za-z]", written[index]):
                head[index] = head[index] & WORD | CYRILLIC
                rest[index] &= 0xFF ^ LATIN
        text = "\n".join([*written, ""])
    lower = text.lower()
    plain = romanize(lower)
    plain_lines = Lines(plain)
    foreign = head & (LATIN if language.tagger.get("cyrillic") else CYRILLIC) > 0
    case = _cases(codes[firsts], head, rest, lengths, foreign, roles[examples])
    outline = (
        (head & WORD)
        | (rest & (WORD | SIGN)).astype(np.intp) << 3
        | (last & WORD).astype(np.intp) << 9
    )
    return Words(
        of=numbers,
        written=written,
        lower=lower.split("\n")[:-1],
        lower_lines=Lines(lower),
        plain_lines=plain_lines,
        stem=stem(plain, plain_lines, language),
        case=case,
        shape=outline | lengths.clip(max=6) << 12 | case << 15,
    )


def _one_script(word: re.Match[str]) -> str:
    """`Мoсква` typed with a Latin o, or `Сovid` with a Cyrillic С, in one script."""
    cyrillic = word[0].translate(_TO_CYRILLIC)
    return word[0].translate(_TO_LATIN) if re.search("[A-Za-z]", cyrillic) else cyrillic


@cache
def _particles(language: Language) -> Hashes:
    return Lines(
        "".join(f"{word}\n" for word in ["&", *language.tagger.get("particles", ())])
    ).whole


def _roles(tokens: Tokens, language: Language) -> Ints:
    codes, kinds = tokens.characters.codes, tokens.characters.kinds
    code, kind = codes[tokens.starts], kinds[tokens.starts]
    quote = (code == ord('"')) | (code == ord("'"))
    opens = tokens.first | tokens.new_line
    opens[1:] |= quote[1:] & (code[:-1] == ord(":"))
    for _ in range(2):  # through a dash and a quotation mark
        opens[1:] |= opens[:-1] & (kind[:-1] == SIGN)
    roles = (opens & (kind & UPPER > 0)).astype(np.uint8) * _OPENS
    lines = (tokens.first | tokens.new_line).nonzero()[0]
    second = kinds[tokens.starts + 1]
    capitals = np.add.reduceat(kind & second & UPPER, lines, dtype=np.intp)
    others = np.add.reduceat((kind | second) & LOWER > 0, lines, dtype=np.intp)
    shouting = (capitals >= 3) & (others * 5 < capitals)
    roles[shouting.repeat(np.diff(lines, append=len(roles))) & (kind & LETTER > 0)] = _SHOUTS
    quotes = quote.nonzero()[0]
    before, after = kinds[tokens.starts[quotes] - 1], kinds[tokens.ends[quotes]]
    closes = (before != SPACE) & (after & WORD == 0)
    # Where tokens came apart, as in a column file, quotation marks are taken to alternate.
    loose = (before == SPACE) & (after == SPACE)
    if loose.any():
        sentences = lines.searchsorted(quotes, "right")
        closes |= loose & ((np.arange(len(quotes)) - sentences.searchsorted(sentences)) % 2 == 1)
    roles[quotes[closes]] = _CLOSES
    # In `Ursula von der Leyen` the particles count as capitalised.
    capital = kind & UPPER > 0
    places = (capital[:-1] & ~capital[1:]).nonzero()[0] + 1
    particle, two = (
        (tokens.hashes.take(places + ahead, mode="clip")[:, None] == _particles(language)).any(1)
        for ahead in (0, 1)
    )
    joins = particle & capital.take(places + 1 + two, mode="clip")
    roles[places[joins]] = roles[places[joins & two] + 1] = _JOINS
    return roles


def _cases(code: Ints, head: Ints, rest: Ints, lengths: Ints, foreign: Flags, roles: Ints) -> Ints:
    capital, inner, lower = head & UPPER > 0, rest & UPPER > 0, rest & LOWER > 0
    case = np.where(lengths <= 3, Case.SHORT.value, Case.LOWER.value)
    for rule, where in (  # the last rule that applies wins
        (Case.LOWER_FOREIGN, foreign),
        (Case.TITLE, capital),
        (Case.OPENING, roles == _OPENS),
        (Case.MIXED, inner & ~(capital & (rest & SIGN > 0))),
        (Case.FOREIGN, foreign & (capital | inner)),
        (Case.CAPITALS, capital & inner & ~lower),
        (Case.INITIAL, capital & (rest & WORD == 0) & ((roles != _OPENS) | (lengths > 1))),
        (Case.HEADLINE, roles == _SHOUTS),
        (Case.WITH_DIGITS, rest & DIGIT > 0),
        (Case.NUMBER, head & DIGIT > 0),
    ):
        case[where] = rule.value
    signs = head & WORD == 0
    case[signs] = _SIGNS.take(code[signs], mode="clip")
    case[roles == _CLOSES] = Case.CLOSE_QUOTE.value
    case[roles == _JOINS] = Case.TITLE.value
    return case
