"""Evidence from outside a name: its words' other forms in the collection, and a parser's view."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from bsnlp_ner.normalizer.features import TYPES
from bsnlp_ner.normalizer.grammar import TAIL
from bsnlp_ner.normalizer.lattice import Floats, Lattice, Phrase
from bsnlp_ner.normalizer.readings import Reader
from bsnlp_ner.normalizer.spelling import fold

# How many times likelier a base becomes when
OTHER_FORM = 10.0  # another form has it: Prymulou speaks for Prymula, against Prymul
SAME_FORM = 10.0  # the same form has it in another name: Romana Prymuly speaks for Prymuly
LEMMA = 2.0  # it is the parser's lemma
CASE = 4.0  # it follows from the parser's case


def from_other_names(lattice: Lattice, marginals: Floats) -> Floats:
    """A factor for each reading, from how the other names read without such help."""
    person = lattice.types == TYPES.index("PER")
    # A tail is no base form: the Europy of Rada Europy says nothing of Europy alone.
    counted = person[lattice.name] | (lattice.role != TAIL)
    owner = lattice.candidate_token
    own = np.bincount(lattice.candidate, marginals * counted, len(owner))
    bases = lattice.candidate_facts[:, 0].astype(np.uint64)
    words = bases[lattice.first_candidate][owner]
    pairs, pair = np.unique(bases << 32 | words, return_inverse=True)
    mass, count = np.bincount(pair, own), np.bincount(pair)
    mean = mass / count
    base = _runs(pairs >> 32)
    # A base that many forms allow beats one that a few prefer.
    other_forms = np.maximum(np.bincount(base, mean)[base] - mean, 0)[pair]
    same_form = (mass[pair] - own) / count[pair]
    factor: Floats = 1 + OTHER_FORM * other_forms + SAME_FORM * same_form
    # A word is no less likely to be a tail for all this.
    tail = np.maximum.reduceat(factor, lattice.first_candidate)[lattice.token]
    return np.where(counted, factor[lattice.candidate], tail)


def _runs(ordered: NDArray[np.uint64]) -> NDArray[np.intp]:
    return np.cumsum(np.diff(ordered, prepend=ordered[0]) != 0)


def from_parser(lattice: Lattice, phrases: Sequence[Phrase], reader: Reader) -> Floats:
    """A factor for each reading, from the phrases' lemmas and cases."""
    analyses = [pair for p in phrases for pair in p.analysis or [("", "")] * (len(p.parts) // 2)]
    is_lemma = np.array(
        [
            base == fold(lemma)
            for word, (lemma, _) in zip(lattice.words, analyses, strict=True)
            for base in word.bases
        ]
    )[lattice.candidate]
    cases = np.array([case or "?" for _, case in analyses])[lattice.token]
    rule_cases = np.array([rule.case for rule in reader.rules])[lattice.rule]
    stays = lattice.candidate == lattice.first_candidate[lattice.token]
    fits = np.where(cases == "Nom", stays, (cases == rule_cases) | (lattice.role == TAIL))
    factor: Floats = np.where(is_lemma | (lattice.role == TAIL), LEMMA, 1)
    factor *= np.where(fits, CASE, 1)
    return factor
