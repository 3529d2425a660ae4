"""What is decided over a whole collection: types, base forms and IDs. It holds names, not text."""

from array import array
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from bsnlp_ner.document import Edition, ListedName, Name, category
from bsnlp_ner.linker import Store
from bsnlp_ner.stages import Stages, Verdict
from bsnlp_ner.tagger import Election, Findings
from bsnlp_ner.workers import Workers


class _Part(NamedTuple):
    forms: array[int]  # the collection's number for each of the part's forms
    documents: list[array[int]]  # the part's forms in each document, as they first appear


class Collection:
    """Takes findings part by part, then gives a verdict for each part, in the same order."""

    def __init__(self, stages: Stages) -> None:
        self._stages = stages
        self._forms: dict[Name | tuple[Name, ListedName], int] = {}
        self._before: list[dict[str, int]] = []
        self._analyses: dict[int, list[tuple[str, str]]] = {}
        self._elections: dict[tuple[str, ...], Election] = {}
        self._parts: list[_Part] = []
        self._digests: list[bytes] = []

    def add(self, findings: Findings, size: int, digests: Sequence[bytes]) -> None:
        """The findings in `size` documents, and the digests of their texts if there is a store."""
        known, listed = self._forms, findings.listed
        numbers = [
            known.setdefault((form, listed[at]) if at in listed else form, len(known))
            for at, form in enumerate(findings.forms)
        ]
        self._before += [{} for _ in range(len(known) - len(self._before))]
        for (form, word), count in findings.before.items():
            counts = self._before[numbers[form]]
            counts[word] = counts.get(word, 0) + count
        for form, words in findings.analyses.items():
            self._analyses[numbers[form]] = min(words, self._analyses.get(numbers[form], words))
        election = self._elections.setdefault(findings.types, Election(findings.types))
        election.add(np.array(numbers, np.intp), findings.ballots)
        forms = findings.spans.form.tolist()
        bounds = findings.spans.document.searchsorted(np.arange(size + 1)).tolist()
        documents = [
            array("i", dict.fromkeys(forms[bounds[at] : bounds[at + 1]])) for at in range(size)
        ]
        self._parts.append(_Part(array("i", numbers), documents))
        self._digests += digests

    def decide(self, workers: Workers, store: Store | None, edition: Edition) -> Iterator[Verdict]:
        """All is decided before this returns; only the verdicts' layout is left for later."""
        numbers, columns, before, listed = self._elect()
        names = list(before)
        by_language: dict[str, dict[Name, Mapping[str, int]]] = {}
        for name in names:
            by_language.setdefault(name.lang, {})[name] = before[name]
        found: dict[Name, str] = {}
        analyses = {
            names[numbers[at]]: words for at, words in self._analyses.items() if numbers[at] >= 0
        }
        calls = ((code, some, analyses) for code, some in by_language.items())
        for _, some in workers.map(Stages.bases, calls):
            found |= some
        bases = [found[name] for name in names]
        for number, row in listed.items():
            bases[number] = row.base or row.text
        documents = [
            array("i", dict.fromkeys([at for form in forms if (at := local[form]) >= 0]))
            for part in self._parts
            for local in [[numbers[form] for form in part.forms]]
            for forms in part.documents
        ]
        given = {number: row.entity for number, row in listed.items() if row.entity}
        entities = self._stages.linker.link(
            names, bases, documents, given=given, store=store, digests=self._digests
        )
        categories = [category(name.type, edition) for name in names]
        outcomes = [
            (bases[name], categories[name], column) if name >= 0 else None
            for name, column in zip(numbers, columns, strict=True)
        ]

        def verdicts() -> Iterator[Verdict]:
            linked = zip(documents, entities, strict=True)
            for part in self._parts:
                local = [numbers[form] for form in part.forms]
                found = []
                for forms, (document, ids) in zip(part.documents, linked, strict=False):
                    entity = dict(zip(document, ids, strict=True))
                    found.append({form: entity.get(local[form], "") for form in forms})
                yield Verdict([outcomes[form] for form in part.forms], found)

        return verdicts()

    def _elect(
        self,
    ) -> tuple[list[int], list[int], dict[Name, dict[str, int]], dict[int, ListedName]]:
        """Each form's name by number (-1 for none) and its type's column; the names in the order
        of their numbers, with the words before them; and the numbers of those that are listed."""
        forms = list(self._forms)
        numbers, columns = [-1] * len(forms), [0] * len(forms)
        names: dict[Name, int] = {}
        before: dict[Name, dict[str, int]] = {}
        listed = {}
        for types, election in self._elections.items():
            for at, column in election.result():
                form = forms[at]
                if not isinstance(form, Name):
                    form, row = form
                    name = Name(form.lang, form.text, row.type or "")
                    listed[names.setdefault(name, len(names))] = row
                elif column < len(types):
                    name, columns[at] = Name(form.lang, form.text, types[column]), column
                else:
                    continue
                numbers[at] = names.setdefault(name, len(names))
                counts = before.setdefault(name, self._before[at])
                if counts is not self._before[at]:
                    for word, count in self._before[at].items():
                        counts[word] = counts.get(word, 0) + count
        return numbers, columns, before, listed
