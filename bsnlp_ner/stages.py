"""The work that a process does on its share of a collection, with models that it loads once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bsnlp_ner.document import Document, ListedName, Mention, Name
from bsnlp_ner.errors import InputError
from bsnlp_ner.linker import Linker
from bsnlp_ner.normalizer import Normalizer
from bsnlp_ner.pack import Pack
from bsnlp_ner.shipped import MODELS
from bsnlp_ner.tagger import Findings, NameList, Spans, Tagger, read_model


@dataclass(frozen=True, slots=True)
class Setup:
    """What another process needs in order to load the same stages."""

    folder: Path | None
    checksums: tuple[str, ...]
    names: tuple[ListedName, ...]


class Part(NamedTuple):
    """Those documents of a batch that one tagger took together, and their spans."""

    places: list[int]
    spans: Spans


class Verdict(NamedTuple):
    """What the whole collection made of a part's forms."""

    names: list[tuple[str, str, int] | None]  # per form: base, category and confidence column
    entities: list[dict[int, str]]  # per document: each form's ID


class Stages:
    """The models of `folder`, and the shipped ones for the languages that it lacks."""

    def __init__(self, folder: Path | None) -> None:
        packs = [Pack(MODELS)] if folder is None else [Pack(MODELS), Pack(folder)]
        self.setup = Setup(folder and folder.absolute(), tuple(pack.checksum for pack in packs), ())
        self._packs = {code: pack for pack in packs for code in pack.languages}
        self.languages = {code: pack.languages[code] for code, pack in self._packs.items()}
        self._linker_files = packs[-1]
        self.tagger = cache(self._tagger)
        self.normalizer = cache(self._normalizer)

    def use_names(self, names: tuple[ListedName, ...]) -> None:
        self.setup = replace(self.setup, names=names)
        self.tagger.cache_clear()

    def types(self, code: str) -> tuple[str, ...]:
        return read_model(self._packs[code], code).types

    def _tagger(self, code: str) -> Tagger:
        language, rows = self.languages[code], self.setup.names
        names = NameList(rows, language, self.normalizer(code).possible_bases) if rows else None
        return Tagger(read_model(self._packs[code], code), language, names)

    def _normalizer(self, code: str) -> Normalizer:
        return Normalizer(self._packs[code], self.languages[code])

    @cached_property
    def linker(self) -> Linker:
        return Linker(self._linker_files, self.languages)

    def find(
        self, documents: Sequence[Document], confidence: bool
    ) -> list[tuple[list[int], Findings]]:
        """Per language: its documents' places and what they hold."""
        kinds: dict[tuple[str, bool], list[int]] = {}
        for place, document in enumerate(documents):
            kinds.setdefault((document.lang, bool(document.sentences)), []).append(place)
        return [
            (places, self.tagger(code).tag([documents[at] for at in places], confidence))
            for (code, _), places in kinds.items()
        ]

    def guess_types(self, code: str, names: Iterable[str]) -> dict[str, str]:
        """The types of those phrases that the tagger takes for one whole name."""
        phrases = [Document(text=name, lang=code) for name in names if " " in name]
        if not phrases:
            return {}
        findings = self.tagger(code).tag(phrases)
        spans = zip(*(column.tolist() for column in findings.spans[:4]), strict=True)
        return {
            phrases[at].text: findings.forms[form].type
            for at, start, end, form in spans
            if end - start == len(phrases[at].text)
        }

    def bases(
        self,
        code: str,
        names: Mapping[Name, Mapping[str, int]],
        analyses: Mapping[Name, Sequence[tuple[str, str]]] | None = None,
    ) -> dict[Name, str]:
        return self.normalizer(code).bases(names, analyses=analyses)

    def finish[Result](
        self,
        documents: Sequence[Document],
        parts: Sequence[tuple[Part, Verdict]],
        tokens: bool,
        render: Callable[[Document], Result],
    ) -> list[Result]:
        """Give the documents their mentions, and their `tokens` if asked, and render them."""
        tagged = list(documents)
        for (places, spans), (names, entities) in parts:
            rows = list(
                zip(
                    spans.start.tolist(),
                    spans.end.tolist(),
                    spans.form.tolist(),
                    _confidences(spans, names),
                    strict=True,
                )
            )
            bounds = spans.document.searchsorted(np.arange(len(places) + 1)).tolist()
            some = [documents[place] for place in places]
            sentences = [document.sentences for document in some]
            if tokens and not sentences[0]:
                sentences = self.tagger(some[0].lang).sentences(some)
            for at, (document, entity) in enumerate(zip(some, entities, strict=True)):
                text = document.text
                mentions = [
                    Mention(start, end, text[start:end], name[0], name[1], entity[form], sureness)
                    for start, end, form, sureness in rows[bounds[at] : bounds[at + 1]]
                    if (name := names[form])
                ]
                tagged[places[at]] = replace(
                    document, mentions=tuple(mentions), sentences=sentences[at]
                )
        return [render(document) for document in tagged]


def _confidences(
    spans: Spans, names: Sequence[tuple[str, str, int] | None]
) -> Sequence[float | None]:
    if not spans.confidence.shape[1]:
        return [None] * len(spans.form)
    columns = np.array([name[2] if name else 0 for name in names], np.intp)[spans.form]
    values = spans.confidence[np.arange(len(columns)), columns].astype(np.float64)
    rounded: list[float] = values.round(4).clip(0.0001, 1).tolist()
    return rounded


def load_stages(setup: Setup) -> Stages:
    stages = Stages(setup.folder)
    stages.use_names(setup.names)
    if stages.setup.checksums != setup.checksums:
        raise InputError(
            f"a worker has other models than this command in {setup.folder or 'its bsnlp-ner'}; "
            "install the same version and models on every machine"
        )
    return stages
