"""The declension tables of a language file, as rules that undo an ending."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from bsnlp_ner.errors import InputError
from bsnlp_ner.language import Language
from bsnlp_ner.normalizer.spelling import fold

CASES = ("Nom", "Gen", "Dat", "Acc", "Ins", "Loc", "Voc")
GENDERS = ("masculine", "feminine", "neuter", "plural", "masculine_plural", "neuter_plural")

# What a word does in its name. Those before and after the agreeing words stay as they are.
LEAD, TAIL, ADJECTIVE, NOUN = ROLES = range(4)


class Rule(NamedTuple):
    """A word that ends in `ending` may be this `case` of a word that ends in `base`.

    Words agree if their rules have one gender and case. Rules learned from examples have neither.
    """

    ending: str
    base: str
    role: int = NOUN
    gender: str = ""
    case: str = ""


def rules(language: Language) -> list[Rule]:
    table = language.normalizer
    try:
        cases = table.get("cases", CASES)
        adjectives = list(_declensions(table.get("adjectives", {}), ADJECTIVE, cases))
        return [
            *_declensions(table.get("nouns", {}), NOUN, cases),
            *adjectives,
            *(_to_masculine(adjectives) if table.get("masculine_adjectives") else ()),
            *_possessives(table.get("possessives", {})),
        ]
    except ValueError as error:
        raise _fault(language, str(error)) from None
    except AttributeError, TypeError:
        raise _fault(language, 'endings go in strings, as in feminine = ["a y e u"]') from None


def governed_cases(language: Language) -> dict[str, str]:
    """The cases that each preposition takes: `z` gives `Gen Ins`."""
    cases: dict[str, str] = {}
    for case, words in sorted(language.normalizer.get("prepositions", {}).items()):
        if not isinstance(words, str):
            raise _fault(language, 'prepositions go in one string, as in Gen = "do od"')
        for word in words.split():
            cases[word] = f"{cases.get(word, '')} {case}".lstrip()
    return cases


def _fault(language: Language, cause: str) -> InputError:
    return InputError(f"the language file of {language.code}, [normalizer]: {cause}")


def _ending(cell: str) -> str:
    return "" if cell == "-" else fold(cell)


def _declensions(table: Mapping[str, list[str]], role: int, cases: list[str]) -> Iterator[Rule]:
    for gender, rows in table.items():
        if gender not in GENDERS:
            raise ValueError(f"{gender} is none of {', '.join(GENDERS)}")
        for row in [rows] if isinstance(rows, str) else rows:
            cells = row.split()
            if not 2 <= len(cells) <= len(cases) or "/" in cells[0]:
                raise ValueError(f'"{row}" is not one base ending and then {" ".join(cases[1:])}')
            for case, cell in zip(cases, cells, strict=False):
                for ending in cell.split("/") if cell != "." else ():
                    yield Rule(_ending(ending), _ending(cells[0]), role, gender, case)


def _to_masculine(adjectives: list[Rule]) -> Iterator[Rule]:
    """Rules that agree with nothing, so they suit an adjective alone: ковидную, ковидный."""
    bases = dict.fromkeys(rule.base for rule in adjectives if rule.gender == "masculine")
    for rule in adjectives:
        if rule.gender != "masculine" and len(rule.base) < 3:
            yield from (Rule(rule.ending, base, ADJECTIVE) for base in bases)


def _possessives(table: Mapping[str, Any]) -> Iterator[Rule]:
    for suffix, bases in table.get("suffixes", {}).items():
        for base in bases.split():
            for ending in table.get("endings", "-").split():
                yield Rule(fold(suffix) + _ending(ending), _ending(base), NOUN, "", "Poss")
