"""Examples made without a corpus: listed names put through the tables, and dictionary forms.

The corpora have a few thousand names, and none in Croatian or Slovak. These examples teach what
a name tends to end in, so that `Chlíbka` gives `Chlíbek`, not `Chlíbk`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from random import Random

from bsnlp_ner.dictionary import dictionary
from bsnlp_ner.language import Language
from bsnlp_ner.normalizer import namelists
from bsnlp_ner.normalizer.examples import Example
from bsnlp_ner.normalizer.grammar import NOUN, Rule
from bsnlp_ner.normalizer.model import ENGLISH, FEMALE, MALE, PLACE, SURNAME, Lexicon
from bsnlp_ner.normalizer.readings import LISTS, SEEN, UNSEEN, VOWELS, Reader

PEOPLE = 9000
PLACES = 2500
FOREIGN = 1500
FORMS = 4000  # of the dictionary's names, and half as many of its common words
WEIGHT = 0.15
CHANCE = (0.12, 0.015)  # how often a name plus one letter, or plus more, is some other word

_PERSON_CASES = {"Nom": 46, "Gen": 22, "Dat": 6, "Acc": 8, "Ins": 9, "Loc": 3, "Poss": 10}
_OTHER_CASES = {"Nom": 38, "Gen": 26, "Dat": 3, "Acc": 6, "Ins": 5, "Loc": 22}
_SINGULAR = ("masculine", "feminine", "neuter")


class _Inflector:
    """Runs the tables forwards. Of the endings in a cell, it takes one that similar names take."""

    def __init__(self, reader: Reader, frequency: Mapping[str, float], random: Random) -> None:
        self._reader, self._frequency, self._random = reader, frequency, random
        self._rules: dict[tuple[str, str], list[Rule]] = defaultdict(list)
        for rule in reader.rules:
            if rule.case:
                self._rules[rule.case, rule.base].append(rule)
        possessives = sorted(
            (r for r in reader.rules if r.case == "Poss"), key=lambda r: len(r.ending)
        )
        self._plainest = {
            rule: next(
                r for r in possessives if r.base == rule.base and rule.ending.startswith(r.ending)
            )
            for rule in possessives
        }
        self._counts: Counter[tuple[str, Rule]] = Counter()
        self._studied: Counter[tuple[str, str]] = Counter()

    def _forms(self, base: str, case: str, genders: Sequence[str]) -> list[tuple[Rule, str]]:
        return [
            (rule, base[: len(base) - size] + rule.ending)
            for size in range(min(5, len(base) - 1))
            for rule in self._rules.get((case, base[len(base) - size :]), ())
            if rule.gender in genders or not rule.gender
        ]

    def study(self, base: str, genders: Sequence[str]) -> None:
        """Count the forms of a name that the dictionary or the frequency list has."""
        reader = self._reader
        self._studied.update((base[-1], gender) for gender in genders)
        for case in _PERSON_CASES:
            for rule, form in self._forms(base, case, genders):
                rarer = 0 < self._frequency.get(form, 0) < self._frequency.get(base, 0)
                if form != base and (
                    reader.lemma(form) == base or (rarer and not reader.is_name(form))
                ):
                    self._counts.update((base[-size:], self._kind(rule)) for size in (1, 2, 3))

    def _kind(self, rule: Rule) -> Rule:
        """Possessives are rare, so all the cases of one suffix are counted together."""
        return self._plainest.get(rule, rule)

    def plural(self, base: str, case: str) -> list[str]:
        """The forms of a plural name, such as Ateny, that are in the frequency list."""
        forms = self._forms(base, case, ["plural"])
        return [form for rule, form in forms if rule.gender and form in self._frequency]

    def inflect(self, base: str, case: str, genders: Sequence[str]) -> str:
        forms = self._forms(base, case, genders) if case != "Nom" else []
        # Chance look-alikes are no proof that names in this letter take an ending.
        studied = self._studied[base[-1], genders[0]]
        forms = [
            (rule, form)
            for rule, form in forms
            if rule.base
            or base[-1] not in VOWELS
            or self._counts[base[-1], self._kind(rule)] > CHANCE[len(rule.ending) > 1] * studied
        ]
        for size in (3, 2, 1):
            counts = [self._counts[base[-size:], self._kind(rule)] for rule, _ in forms]
            if sum(counts) > 2:
                return self._random.choices(forms, [count**1.5 for count in counts])[0][1]
        return base


class _Inventor:
    def __init__(
        self, language: Language, reader: Reader, lexicon: Lexicon, frequency: Mapping[str, float]
    ) -> None:
        self._reader, self._random = reader, Random(0)
        self._suffix: str = language.normalizer.get("feminine_surname", "")
        self._inflector = _Inflector(reader, frequency, self._random)
        self._prepositions = sorted(reader.governs.items())
        entries: list[tuple[str, int]] = sorted(
            (word, lexicon.entries[at]) for word, at in lexicon.words.items()
        )
        self._listed = {
            kind: [word for word, entry in entries if entry & kind and len(word) > 2]
            for kind in (MALE, FEMALE, SURNAME, PLACE, ENGLISH)
        }
        common = dictionary(language)
        self._frequent = {
            kind: [word for word in words if word in frequency and word not in common]
            for kind, words in self._listed.items()
        }
        self._native = namelists.native_names(language)
        for kind, genders in (
            (MALE, _SINGULAR[:1]),
            (SURNAME, _SINGULAR[:2]),
            (FEMALE, _SINGULAR[1:2]),
            (PLACE, _SINGULAR),
        ):
            for word in sorted(self._frequent[kind], key=lambda word: -frequency[word])[:5000]:
                if len(word) > 4:
                    self._inflector.study(word, genders)
        for (_, female), words in self._native.items():
            for word in words[:1000]:
                self._inflector.study(word, [_SINGULAR[female]])

        self._plural_places = [
            place
            for place in self._frequent[PLACE]
            if all(set(self._inflector.plural(place, case)) - {place} for case in ("Gen", "Loc"))
            and place[-1] not in "aа"
        ]

    def _pick(self, kind: int) -> str:
        frequent = self._frequent[kind] if self._random.random() < 0.5 else []
        return self._random.choice(frequent or self._listed[kind] or [""])

    def _case(self, shares: Mapping[str, int]) -> str:
        return self._random.choices(list(shares), list(shares.values()))[0]

    def _example(
        self, forms: list[str], bases: list[str], type: str, case: str, gaps: str = " "
    ) -> Example:
        random = self._random
        fitting = [word for word, cases in self._prepositions if case in cases]
        before = random.choice(fitting) if fitting and random.random() < 0.25 else None
        sight = [random.choice((SEEN, SEEN, SEEN, SEEN, LISTS, UNSEEN)) for _ in forms[1:]]
        sight.append(random.choice((SEEN, SEEN, LISTS, UNSEEN, UNSEEN)))
        text, base = (
            "".join(
                w + g
                for w, g in zip(
                    words, [*gaps[: len(words) - 1].ljust(len(words) - 1), ""], strict=True
                )
            )
            for words in (forms, bases)
        )
        return Example(
            text,
            base,
            type,
            before,
            WEIGHT,
            sight=tuple(sight),
            case=case if forms != bases else "",
            plural=None if type == "LOC" and forms == bases else False,
        )

    def person(self) -> Example:
        random = self._random
        female, native = random.random() < 0.25, random.random() < 0.35
        own = {
            part: words
            for (part, sex), words in self._native.items()
            if native and sex == female and words
        }

        def first() -> str:
            return (
                random.choice(own["first"])
                if "first" in own
                else self._pick(FEMALE if female else MALE)
            )

        def last() -> str:
            if "last" in own:
                return random.choice(own["last"])
            name = self._pick(SURNAME)
            if female and self._suffix and random.random() < 0.85:
                return name.removesuffix("a") + self._suffix
            return name

        def middle() -> str:
            return random.choice(own["middle"]) if "middle" in own else first()

        def initial() -> str:
            return first()[:1] + "."

        layouts = {
            (first, last): 50,
            (last,): 33,
            (first,): 4,
            (first, middle, last): 6,
            (first, last, last): 3,
            (last, first): 1,
            (initial, last): 2,
        }
        if "middle" in own:
            layouts |= {(last, first, middle): 5, (first, middle): 5, (initial, initial, last): 14}
        case = self._case(_PERSON_CASES)
        layout = random.choices(list(layouts), list(layouts.values()))[0]
        if initial in layout and random.random() < 0.5:
            case = "Gen"  # initials mostly name an author or a namesake
        if case == "Poss" and not (female and (self._suffix or layout != (first,))):
            layout = (first,) if female or random.random() < 0.1 else (last,)
        elif case == "Poss":
            case = "Nom"
        bases = [part() for part in layout]
        forms = [self._inflector.inflect(base, case, [_SINGULAR[female]]) for base in bases]
        gaps = " -" if layout == (first, last, last) else " "
        return self._example(
            [form.capitalize() for form in forms],
            [b.capitalize() for b in bases],
            "PER",
            case,
            gaps,
        )

    def place(self) -> Example:
        base, case = self._pick(PLACE), self._case(_OTHER_CASES)
        if self._plural_places and self._random.random() < 0.12:
            base = self._random.choice(self._plural_places)
            form = self._random.choice(self._inflector.plural(base, case) or [base])
            example = self._example([form.capitalize()], [base.capitalize()], "LOC", case)
            return example._replace(plural=True)
        form = self._inflector.inflect(base, case, _SINGULAR)
        return self._example([form.capitalize()], [base.capitalize()], "LOC", case)

    def foreign(self) -> Example:
        """A brand or an acronym. Only its last word inflects, as in Wall Street Journalu."""
        random = self._random
        words = [
            self._pick(random.choice((ENGLISH, SURNAME))) or self._pick(SURNAME)
            for _ in range(random.choice((1, 1, 2, 2, 3)))
        ]
        case = self._case(_OTHER_CASES) if random.random() < 0.7 else "Nom"
        form = self._inflector.inflect(words[-1], case, _SINGULAR[:2])
        type = random.choice(("ORG", "ORG", "PRO", "LOC"))
        if len(words) == 1 and random.random() < 0.5:
            ending = form.removeprefix(words[0]) if form.startswith(words[0]) else ""
            acronym = words[0][-random.choice((2, 3, 3, 4, 4, 5)) :].upper()
            form = acronym + (random.choice(("-", "-", "")) + ending if ending else "")
            return self._example([form], [acronym], type, case)
        bases = [word.capitalize() for word in words]
        return self._example([*bases[:-1], form.capitalize()], bases, type, case)


def invented(language: Language, reader: Reader, lexicon: Lexicon) -> Iterator[Example]:
    frequency = namelists.frequencies(language)
    if not frequency:  # nothing would show which endings names take
        return
    inventor = _Inventor(language, reader, lexicon, frequency)
    for make, count in (
        (inventor.person, PEOPLE),
        (inventor.place, PLACES),
        (inventor.foreign, FOREIGN),
    ):
        yield from (make() for _ in range(count))
    words = dictionary(language)
    random = Random(0)
    names = (w for w in frequency if len(w) > 3 and w not in words and w.capitalize() in words)
    for word, base, plural in _dictionary_forms(list(islice(names, 2 * FORMS)), reader):
        if random.random() < 0.6:
            entry = reader.entry(base)
            type = (
                "LOC"
                if entry & PLACE
                else "PER"
                if entry & (MALE | FEMALE) or base != reader.lemma(word)
                else ""
            )
            sight = random.choice((SEEN, SEEN, LISTS, UNSEEN))
            yield Example(
                word.capitalize(), base, type, None, WEIGHT, sight=(sight,), plural=plural
            )
    common = (w for w in frequency if len(w) > 3 and w in words and w.capitalize() not in words)
    for word, base, plural in _dictionary_forms(list(islice(common, FORMS)), reader):
        text = word.capitalize() if random.random() < 0.5 else word
        type = random.choice(("ORG", "ORG", "PRO", "EVT"))
        sight = random.choice((SEEN, SEEN, LISTS, UNSEEN))
        yield Example(text, base, type, None, WEIGHT / 2, sight=(sight,), plural=plural)


def _dictionary_forms(words: list[str], reader: Reader) -> Iterator[tuple[str, str, bool | None]]:
    """The words whose base follows from their lemma: the lemma, or its plural, or its feminine."""
    plurals = set()
    for word in words:
        lemma = reader.lemma(word)
        if reader.is_adjective(lemma) and not reader.is_name(lemma):
            continue
        kin = [
            (rule, base)
            for rule, base in reader.matching(word)
            if rule.gender and rule.role == NOUN and base != word and reader.lemma(base) == lemma
        ]
        # Francozi is no feminine of the kind of smrti.
        singular = {base for rule, base in kin if rule.base or rule.gender != "feminine"}
        many = {base for rule, base in kin if "plural" in rule.gender}
        feminine = {base for rule, base in kin if len(rule.base) > 2 and base[:-1] == lemma}
        if word == lemma:
            yield word, word, None
        elif lemma in singular:
            yield word, lemma, all("plural" in rule.gender for rule, base in kin if base == lemma)
        elif len(feminine) == 1:
            yield word, feminine.pop(), False
        elif len(many) == 1:
            plurals |= many
            yield word, many.pop(), True
    # Anglicy is a base form, as Anglików shows, and no case of Anglik.
    yield from ((base, base, True) for base in sorted(plurals))
