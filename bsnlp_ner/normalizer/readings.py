"""The ways to read one word: its candidate bases, the rules behind them, and the evidence."""

import struct
from array import array
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.language import Language
from bsnlp_ner.normalizer import features, grammar
from bsnlp_ner.normalizer.features import number
from bsnlp_ner.normalizer.grammar import ADJECTIVE, LEAD, NOUN, TAIL, Rule
from bsnlp_ner.normalizer.model import FEMALE, KIND_BITS, MALE, SURNAME, Model
from bsnlp_ner.normalizer.spelling import JOINERS, MAX_LETTERS, fold, is_cyrillic, shared_start

CACHED_WORDS = 20_000
VOWELS = frozenset("aeiouyáéíóúýàèěůąęäöüôаеиоуыэюяіїє")
_TELLING = VOWELS | set("ьćť")  # last letters of a lemma that hint at its gender
_NOTHING: Mapping[str, str] = {}
_KINDS = (1 << KIND_BITS) - 1
# Training hides what is known of some words, so that the model learns to do without. A word is
# SEEN in full, or without the dictionary and the LISTS, or is UNSEEN even in the frequencies.
SEEN, LISTS, UNSEEN = range(3)
_VISIBLE = (0xFF, 0xFF - _KINDS, 0)
_pack_word = struct.Struct(f"{len(features.WORD_FACTS)}I").pack

# The first rules of every language: two that keep a word, and two that take a lemma as it is.
_FIXED = (
    Rule("", "", LEAD),
    Rule("", "", TAIL),
    Rule("", "lemma", NOUN),
    Rule("", "lemma", ADJECTIVE),
)


class Word(NamedTuple):
    """The numbers are packed, so that those of many words join into arrays at once."""

    bases: list[str]  # folded; the first is the word itself
    readings: bytes  # pairs of a rule and a candidate
    candidates: bytes  # CANDIDATE_FACTS for each base
    facts: bytes  # WORD_FACTS
    kind: int
    number: int
    last2: int


class Candidates(NamedTuple):
    bases: list[str]  # as in a Word
    edits: list[int]  # the number of the edit that gives each
    readings: bytes
    common: str  # the dictionary's lemma for the word in lower case, and capitalised
    proper: str
    apart: bool  # its ending follows a hyphen or an apostrophe


class _Ending(NamedTuple):
    """All that follows from a word's longest ending in the tables."""

    edits: list[tuple[int, str, int]]  # letters to cut, letters to add, and the edit's number
    rules: list[list[int]]  # for each edit
    plurals: list[int]  # the edits that give a plural from a case that only plurals have
    readings: bytes


class Reader:
    """Reads the words of one language."""

    def __init__(self, language: Language, model: Model) -> None:
        self.rules = list(dict.fromkeys([*_FIXED, *grammar.rules(language), *model.rules]))
        self.governs = grammar.governed_cases(language)
        self.lone_adjectives = bool(language.normalizer.get("masculine_adjectives"))
        self._dictionary = dictionary(language)
        self._lexicon = model.lexicon
        self._by_ending: dict[str, list[int]] = {}
        for at, rule in enumerate(self.rules[len(_FIXED) :], len(_FIXED)):
            self._by_ending.setdefault(rule.ending, []).append(at)
        self._longest = max(map(len, self._by_ending), default=0)
        self._cyrillic = is_cyrillic("".join(self._by_ending))
        self._adjectival = tuple(
            {r.base for r in self.rules if (r.role, r.gender) == (ADJECTIVE, "masculine")} - {""}
        )
        self.endings = {r.ending for r in self.rules if r.case and not r.base} | {
            r.ending[1:]
            for r in self.rules
            if r.case and len(r.base) == 1 and r.ending[:1] == r.base
        }

        self.endings.discard("")
        self.genders = {rule.gender for rule in self.rules}
        tags = {("", ""): 0}
        self.tags = np.array([tags.setdefault((r.gender, r.case), len(tags)) for r in self.rules])
        self.roles = np.array([rule.role for rule in self.rules])
        facts = [(r.role, number(r.gender), number(r.case), number(r.base)) for r in self.rules]
        self.hashes = np.array(facts, np.uint32) @ features.RULE_FACTORS + features.SEEDS

        self._end = lru_cache(maxsize=CACHED_WORDS)(self._read_end)
        self._ending = lru_cache(maxsize=None)(self._read_ending)
        self.word = lru_cache(maxsize=CACHED_WORDS)(self._read_word)

    def lemma(self, key: str) -> str:
        return fold(self._dictionary.get(key) or self._dictionary.get(key.capitalize(), ""))

    def entry(self, key: str) -> int:
        at = self._lexicon.words.get(key)
        return 0 if at is None else self._lexicon.entries[at]

    def is_adjective(self, lemma: str) -> bool:
        return lemma.endswith(self._adjectival)

    def is_name(self, key: str) -> bool:
        """Whether the lists or the dictionary have the folded word as a name, as it stands."""
        listed = self.entry(key) & (MALE | FEMALE | SURNAME)
        return bool(listed) or fold(self._dictionary.get(key.capitalize(), "")) == key

    def matching(self, key: str) -> list[tuple[Rule, str]]:
        """Each rule that fits the folded word, with the base that it gives."""
        ending = self._ending_of(key)
        return [
            (self.rules[at], key[: len(key) - cut] + add)
            for (cut, add, _), rules in zip(ending.edits, ending.rules, strict=True)
            for at in rules
        ]

    def _ending_of(self, key: str) -> _Ending:
        last = key[-1]
        # Initials and web addresses have no ending: О.А, mos.ru.
        if len(key) > MAX_LETTERS or len(key) < 2 or not last.isalpha() or "." in key[-4:]:
            return self._ending("", False, False)
        # An ending may be empty only after a consonant of the language's own script.
        bare = last not in VOWELS and ("Ѐ" <= last <= "ӿ") == self._cyrillic
        for size in range(min(self._longest, len(key) - 1), 0, -1):
            if key[-size:] in self._by_ending:
                return self._ending(key[-size:], bare, False)
        return self._ending("", bare, False)

    def _read_ending(self, ending: str, bare: bool, apart: bool) -> _Ending:
        edits: dict[tuple[str, str], dict[tuple[int, str, str], int]] = {
            ("", ""): {(LEAD, "", ""): 0, (TAIL, "", ""): 1}
        }
        for size in range(not bare, len(ending) + 1):
            for at in self._by_ending.get(ending[len(ending) - size :], ()):
                rule = self.rules[at]
                same = shared_start(rule.ending, rule.base)
                edits.setdefault((rule.ending[same:], rule.base[same:]), {})[rule[2:]] = at
        if apart:  # NATO-a loses its ending and the hyphen, and gains nothing
            edits = {("", ""): {(LEAD, "", ""): 0, (TAIL, "", ""): 1}} | {
                ("-" + ending, ""): {
                    rule[2:]: at
                    for at, rule in enumerate(self.rules)
                    if rule.case and rule.ending == rule.base + ending
                }
            }
        rules = [list(found.values()) for found in edits.values()]
        return _Ending(
            [(len(cut), add, number(f"{cut}>{add}")) for cut, add in edits],
            rules,
            [
                edit
                for edit, found in enumerate(rules)
                if edit
                and all("plural" in self.rules[at].gender for at in found)
                and self.rules[found[0]].ending[1:]
            ],
            _pairs((at, candidate) for candidate, found in enumerate(rules) for at in found),
        )

    def _dictionary_for(self, word: str, sight: int) -> Mapping[str, str]:
        hidden = sight != SEEN or len(word) > MAX_LETTERS or _is_initial(word)
        return _NOTHING if hidden else self._dictionary

    def candidates(self, word: str, hint: str = "", sight: int = SEEN) -> Candidates:
        """What a word may be a form of. `hint` is a lemma from elsewhere."""
        key, lookup = fold(word), self._dictionary_for(word, sight).get
        spelled = word.lower() if "ё" in word else key
        common = fold(lookup(spelled) or "")
        proper = fold(lookup(spelled.capitalize()) or "")
        ending, apart = self._ending_of(key), False
        if not key.isalpha() or "ʼ" in word:
            mark = max(map(key.rfind, JOINERS))
            # The apostrophe of Придніпров'я is a letter.
            if (
                mark > 0
                and key[mark + 1 :] in self.endings
                and not (key[mark] == "'" and is_cyrillic(key[:mark]))
            ):
                ending, apart = self._ending(key[mark + 1 :], False, True), True
        bases = [key[: len(key) - cut] + add for cut, add, _ in ending.edits]
        edits = [edit for _, _, edit in ending.edits]
        readings = ending.readings
        adjective = self.is_adjective(common)
        # The lemma of a plural is no base for it: Francuzów is Francuzi, never Francuz.
        own = common or proper
        regular = (
            own and own not in bases and own in (self.lemma(bases[at]) for at in ending.plurals)
        )
        for lemma in (hint,) if regular else (proper, common, hint):
            if (
                lemma
                and lemma not in bases
                and lemma[0] == key[0]
                and (self.lone_adjectives or not adjective or lemma != common)
            ):
                readings += _pairs(
                    (at, len(bases)) for at in self._irregular(ending, lemma, adjective)
                )
                bases.append(lemma)
                edits.append(1 + adjective)
        if (
            self.lone_adjectives
            and adjective
            and common in bases[1:]
            and edits[bases.index(common)] > 2
        ):
            readings += _pairs([(3, bases.index(common))])
        return Candidates(bases, edits, readings, common, proper, apart)

    def _read_word(self, word: str, hint: str = "", sight: int = SEEN) -> Word:
        bases, edits, readings, common, proper, apart = self.candidates(word, hint, sight)
        key, lookup = bases[0], self._dictionary_for(word, sight).get
        size, entries, visible = len(key), self._lexicon.entries, _VISIBLE[sight]
        known = (common != "") + (common == key) + 3 * ((proper != "") + (proper == key))
        numbers = map(self._lexicon.words.get, bases)
        every = [0 if at is None else entries[at] & visible for at in numbers]
        entry = every[0]
        facts: list[int] = []
        frequency = entry >> KIND_BITS
        top = max(every) >> KIND_BITS
        for base, edit, found in zip(bases, edits, every, strict=True):
            relation = (base == common) + 2 * (base == proper)
            if not relation and base != key and (known or found):
                lemma = (
                    (lookup(base) if common or not proper else None)
                    or (lookup(base.capitalize()) if proper or not common else None)
                    or ""
                )
                if lemma:
                    lemma = fold(lemma)
                    relation = 4 if lemma in (common, proper) else 5 + (lemma == base)
            base_frequency = found >> KIND_BITS
            ratio = (
                10 + max(-3, min(3, base_frequency - frequency))
                if base_frequency and frequency
                else 1 + min(base_frequency, 3)
                if base_frequency
                else frequency > 0
            )
            end2, end3, usual = self._end(base[-4:])
            facts += (
                number(base),
                edit,
                base != key,
                end2,
                end3,
                relation,
                found & _KINDS,
                ratio,
                usual,
                min(top - base_frequency, 3) if base_frequency else 4 + min(top, 3),
            )

        # `kind` is a rough part of speech: what the word's neighbours see of it.
        shape = _shape(word) + 8 * apart + 16 * (is_cyrillic(key) != self._cyrillic)
        if _is_initial(word):
            kind = 15
        elif key in self.governs:
            kind = 1
        elif shape >= 16 or not key[-1].isalpha():
            kind = 2
        elif common:
            kind = 3 + 2 * self.is_adjective(common) + (common == key)
            kind += 16 * (size < 3) + 32 * (proper != "")
        else:
            kind = 7 + (proper != "") + (proper == key) + 16 * (shape % 8 > 1)
        kind += 64 * word.islower()
        same = shared_start(key, common or proper)
        last2, last3, usual = self._end(key[-4:])
        return Word(
            bases,
            readings,
            array("I", facts).tobytes(),
            _pack_word(
                facts[0],
                number(key[-1:]),
                last2,
                last3,
                number(key[-4:]),
                shape + 32 * min(size, 5),
                known,
                entry & _KINDS,
                kind,
                number(f"{key[same:]}>{(common or proper)[-2:]}") if known else 0,
                number((common or proper)[-1:])
                if (common or proper)[-1:] in _TELLING
                else known > 0,
                usual,
            ),
            kind,
            facts[0],
            last2,
        )

    def _read_end(self, end: str) -> tuple[int, int, int]:
        """A word's last two and three letters, and roughly how many names end as it does."""
        usual = 8 * self.entry("-" + end[-3:]) + self.entry("-" + end)
        return number(end[-2:]), number(end[-3:]), usual

    def _irregular(self, ending: _Ending, lemma: str, adjective: bool) -> list[int]:
        """A lemma with a changed stem (Łodzi, Łódź) agrees as the regular ones with its ending."""
        if adjective:
            return [3]
        bare = lemma[-1] not in VOWELS
        found = {
            rule[2:]: at
            for rules in ending.rules[1:]
            for at in rules
            if (rule := self.rules[at]).role == NOUN
            and rule.gender
            and (lemma[-1] == rule.base[-1] if rule.base else bare)
        }
        return [2, *found.values()]


def _pairs(pairs: Iterable[tuple[int, int]]) -> bytes:
    return array("I", [value for pair in pairs for value in pair]).tobytes()


def _is_initial(word: str) -> bool:
    """The W of George W. Bush is no preposition."""
    return len(word) == 1 and word.isupper()


def _shape(word: str) -> int:
    if word.istitle():
        return 0
    if word.islower():
        return 1
    if word.isupper():
        return 2
    return 3 + word[:2].isupper() + 2 * word[-1].isdigit()
