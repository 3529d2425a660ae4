"""What the model looks at. A feature joins a few facts about a reading, and has one weight.

Facts are numbers, and a feature's slot is a linear hash of them. So the facts of a rule, of a
candidate base and of a word in its name are hashed apart, each once, and added up per reading.
"""

from hashlib import blake2s
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

BITS = 20
SLOTS = 1 << BITS

# `lemma` is how a base relates to the dictionary; `listed` and `lists` are the name lists of the
# base and of the word; `ratio` and `rank` compare frequencies; `usual` counts names that end alike.
RULE_FACTS = ("role", "gender", "case", "paradigm")
CANDIDATE_FACTS = (
    "base",
    "edit",
    "changed",
    "end2",
    "end3",
    "lemma",
    "listed",
    "ratio",
    "usual",
    "rank",
)
WORD_FACTS = (
    "word",
    "last1",
    "last2",
    "last3",
    "last4",
    "shape",
    "known",
    "lists",
    "kind",
    "family",
    "lemma_end",
    "own_usual",
)
PLACE_FACTS = (
    "type",
    "place",
    "gap",
    "left",
    "right",
    "left_word",
    "right_end",
    "before",
    "before_end",
    "governs",
)

# These mean the same in every language, so all languages learn them together.
SHARED = (
    "role gender case",
    "role gender case type",
    "role case type place",
    "role changed type place gap",
    "role changed type place kind",
    "role changed type shape place",
    "role changed kind left place",
    "role changed kind right place",
    "role type kind left gap",
    "role type kind right",
    "role changed lemma known",
    "role gender lemma kind",
    "role changed lemma known type",
    "role case lemma type",
    "role changed listed lists",
    "role gender changed listed type place",
    "changed listed lists type known",
    "changed ratio known",
    "changed ratio listed lemma",
    "role gender changed ratio type",
    "role case governs",
    "changed governs type place",
    "role gender case edit",
    "changed shape known listed",
    "edit type",
    "role gender changed lemma_end",
    "changed usual known",
    "changed rank known",
    "changed rank lemma case",
    "gender lemma lemma_end",
    "changed usual own_usual",
)
OWN = (
    "role gender case edit type",
    "role gender paradigm type",
    "gender paradigm lemma",
    "role edit lemma known",
    "role edit place type",
    "role edit left type",
    "role gender case lemma_end",
    "role gender family",
    "edit shape last1",
    "role gender case edit last2",
    "role gender end2 type",
    "role case before_end",
    "edit last3",
    "edit last4",
    "role changed last2 type place",
    "role gender end3",
    "role gender base",
    "role word place",
    "role changed left_word",
    "role last2 right_end",
    "role case before",
)
TEMPLATES = SHARED + OWN


def number(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def _factor(*names: object) -> int:
    return int.from_bytes(blake2s(repr(names).encode(), digest_size=4).digest()) | 1


def _factors(facts: tuple[str, ...]) -> NDArray[np.uint32]:
    return np.array(
        [[_factor(t, fact) if fact in t.split() else 0 for t in TEMPLATES] for fact in facts],
        np.uint32,
    )


RULE_FACTORS = _factors(RULE_FACTS)
CANDIDATE_FACTORS = _factors(CANDIDATE_FACTS)
TOKEN_FACTORS = _factors(WORD_FACTS + PLACE_FACTS)
SEEDS = np.array([_factor(template) for template in TEMPLATES], np.uint32)

TYPES = ("", "PER", "LOC", "ORG", "EVT", "PRO")
# The slots for each step between the six states of a path, by type and for any type.
STEPS = np.array(
    [
        [[[_factor(key, a, b) % SLOTS for key in (type, None)] for b in range(6)] for a in range(6)]
        for type in TYPES
    ]
)
