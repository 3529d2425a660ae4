"""The stages in order: the public API."""

import hashlib
import os
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Self

from bsnlp_ner.collection import Collection
from bsnlp_ner.document import CATEGORIES, Document, Edition, ListedName, Name, clean
from bsnlp_ner.errors import CallError, InputError
from bsnlp_ner.formats.header import named_language
from bsnlp_ner.language import Language, language_code
from bsnlp_ner.linker import open_store
from bsnlp_ner.spool import Spool
from bsnlp_ner.stages import Part, Stages
from bsnlp_ner.tagger import BATCH, in_batches
from bsnlp_ner.workers import cluster, processes

_BATCHES_PER_JOB = 4  # less work than this does not pay for starting a process
_MOST_JOBS = 8  # beyond which reading and writing, in one process, set the pace
_EMPTY_DOCUMENT = 200  # characters that cost as much time


class Pipeline:
    """Finds names, their base forms and their IDs. Make one with `Pipeline.load`."""

    def __init__(self, stages: Stages, edition: Edition) -> None:
        self._stages, self.edition = stages, _checked(edition)

    @classmethod
    def load(
        cls,
        models: Path | str | None = None,
        *,
        edition: Edition = "2017",
        names: Path | str | Iterable[ListedName] = (),
        encoding: str = "utf-8",
    ) -> Self:
        """The shipped models, or those in `models` for the languages that it has.

        `names` is the user's own list: its rows, or a file in `encoding`.
        """
        stages = Stages(None if models is None else Path(models))
        if isinstance(names, Path | str):
            from bsnlp_ner.formats.names import read_names

            types = {type for code in stages.languages for type in stages.types(code)}
            names = read_names(
                Path(names), encoding, types=types.union(CATEGORIES[_checked(edition)])
            )
        stages.use_names(tuple(ListedName(*row) for row in names))
        return cls(stages, edition)

    @property
    def languages(self) -> dict[str, Language]:
        return self._stages.languages

    def __call__(
        self,
        text: str,
        lang: str | None = None,
        *,
        edition: Edition | None = None,
        confidence: bool = True,
    ) -> Document:
        """One text by itself. Without `lang`, its language is detected."""
        return self.run([text], lang=lang, edition=edition, confidence=confidence)[0]

    def read(
        self, source: Path | str, *, lang: str | None = None, encoding: str = "utf-8"
    ) -> Iterator[Document]:
        """The documents of a file or folder, for `run`. An unusable file raises `InputError`."""
        from bsnlp_ner.formats.documents import read_documents

        for item in read_documents(source, languages=self.languages, lang=lang, encoding=encoding):
            if isinstance(item, InputError):
                raise item
            yield item

    def run(
        self,
        documents: Iterable[Document | str],
        *,
        lang: str | None = None,
        edition: Edition | None = None,
        entities: Path | str | None = None,
        jobs: int | None = 1,
        scheduler: str | None = None,
        confidence: bool = True,
    ) -> list[Document]:
        """A collection, whose names get their types, base forms and IDs together.

        `lang` is for the documents that have none. `entities` is the file of an entity store.
        `jobs=None` takes as many processes as are worthwhile.
        """
        if isinstance(documents, str):
            raise TypeError("run takes a collection; call the pipeline itself for one text")
        return list(
            self.stream(
                documents,
                _unchanged,
                lang=lang,
                edition=edition,
                entities=entities,
                jobs=jobs,
                scheduler=scheduler,
                confidence=confidence,
            )
        )

    def stream[Result](
        self,
        documents: Iterable[Document | str],
        render: Callable[[Document], Result],
        *,
        lang: str | None = None,
        edition: Edition | None = None,
        entities: Path | str | None = None,
        jobs: int | None = 1,
        scheduler: str | None = None,
        confidence: bool = True,
        tokens: bool = False,
    ) -> Generator[Result]:
        """Like `run`, without holding the text in memory: `render` of each tagged document.

        With several jobs, `render` runs in the workers and must be a module's function.
        `tokens` fills in each document's `sentences`.
        """
        edition = _checked(edition or self.edition)
        collection = Collection(self._stages)
        ready = (self._document(document, lang) for document in documents)
        batches = in_batches(((d, len(d.text) + _EMPTY_DOCUMENT) for d in ready), BATCH)
        with ExitStack() as stack:
            spool = stack.enter_context(Spool[tuple[list[Document], list[Part]]]())
            with ExitStack() as transaction:
                store = transaction.enter_context(open_store(Path(entities))) if entities else None
                if scheduler is None:
                    jobs, batches = _worthwhile(jobs, batches)
                workers = stack.enter_context(
                    cluster(self._stages, scheduler)
                    if scheduler is not None
                    else processes(self._stages, jobs or 1)
                )
                for (batch, _), results in workers.map(
                    Stages.find, ((batch, confidence) for batch in batches)
                ):
                    spool.append((batch, [Part(at, findings.spans) for at, findings in results]))
                    for places, findings in results:
                        digests = [_digest(batch[at].text) for at in places] if store else []
                        collection.add(findings, len(places), digests)
                verdicts = collection.decide(workers, store, edition)
            calls = (
                (batch, [(part, next(verdicts)) for part in parts], tokens, render)
                for batch, parts in spool
            )
            for _, rendered in workers.map(Stages.finish, calls):
                yield from rendered

    def normalize(self, name: str, *, lang: str, type: str | None = None) -> str:
        """The base form of a name that was found elsewhere."""
        return self.normalize_all([name], lang=lang, type=type)[0]

    def normalize_all(
        self, names: Iterable[str], *, lang: str, type: str | None = None
    ) -> list[str]:
        """Base forms for many names, of which the forms of one name help each other."""
        if isinstance(names, str):
            raise TypeError("normalize_all takes a list; call normalize for one name")
        code, texts = self._code(lang), [clean(name) for name in names]
        guessed = {} if type else self._stages.guess_types(code, dict.fromkeys(texts))
        keys = [Name(code, text, (type or guessed.get(text, "")).upper()) for text in texts]
        bases = self._stages.bases(code, {key: {} for key in keys})
        return [bases[key] for key in keys]

    def _code(self, lang: str) -> str:
        known = self.languages
        code = lang if lang in known else language_code(lang, known) or named_language(lang, known)
        if code is None:
            codes = " ".join(sorted(self.languages))
            raise CallError(f"no model for the language {lang!r} (only {codes})")
        return code

    def _document(self, document: Document | str, lang: str | None) -> Document:
        if isinstance(document, str):
            document = Document(text=document, lang="")
        elif not isinstance(document, Document):
            raise TypeError(f"expected a string or a Document, not {document!r:.40}")
        if document.lang not in self.languages:
            if label := document.lang or lang:
                return replace(document, lang=self._code(label))
            from bsnlp_ner.formats.detection import detect_language

            origin = document.path or document.id or "the text"
            return replace(document, lang=detect_language(document.text, self.languages, origin))
        return document


def _checked(edition: Edition) -> Edition:
    for known in CATEGORIES:
        if str(edition) == known:
            return known
    raise CallError(f"unknown edition {edition!r}: choose 2017 or 2021")


def _unchanged(document: Document) -> Document:
    return document


def _digest(text: str) -> bytes:
    return hashlib.sha256(clean(text).encode("utf-8", "surrogatepass")).digest()[:16]


def _worthwhile(
    jobs: int | None, batches: Iterator[list[Document]]
) -> tuple[int, Iterator[list[Document]]]:
    """How many processes to use, seen from the first batches, and all the batches."""
    if jobs == 1:
        return 1, batches
    if jobs is not None and jobs < 1:
        raise CallError(f"jobs must be 1 or more, not {jobs}")
    most = jobs or min(os.process_cpu_count() or 1, _MOST_JOBS)
    each = 1 if jobs else _BATCHES_PER_JOB
    seen = list(islice(batches, most * each))
    return max(len(seen) // each, 1), chain(seen, batches)
