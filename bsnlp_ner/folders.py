"""From files to files: what `tag` and `submit` do."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from bsnlp_ner.document import Document
from bsnlp_ner.errors import CallError, InputError
from bsnlp_ner.formats.documents import count_files, read_documents
from bsnlp_ner.formats.output import open_output
from bsnlp_ner.pipeline import Pipeline
from bsnlp_ner.progress import progress


@dataclass(frozen=True, slots=True)
class Outcome:
    written: int
    failures: list[InputError]


def tag_files(
    pipeline: Pipeline,
    source: Path | str,
    output: Path | str,
    *,
    format: str = "bsnlp",
    lang: str | None = None,
    encoding: str = "utf-8",
    entities: Path | None = None,
    jobs: int | None = 1,
    scheduler: str | None = None,
    spare: tuple[Path, ...] = (),
    report: Callable[[InputError], object] = lambda _: None,
) -> Outcome:
    """Tag a file, a folder or "-". A file that fails is reported, and the others go on.

    `format` "zip" makes a submission, which is kept only if it is complete and has no errors.
    `spare` names other files of the call, which are neither input nor to be overwritten.
    """
    spare = (*spare, *([entities] if entities else []))
    target = None if str(output) == "-" else Path(output)
    for path in spare:
        if target and target.resolve() == path.resolve():
            raise CallError(f"{output}: the output would overwrite a file that this call reads")
    skip = [*spare, *([target] if target else [])]
    failures: list[InputError] = []
    submitted: list[Document] = []

    def fail(error: InputError) -> None:
        failures.append(error)
        report(error)

    def documents() -> Iterator[Document]:
        for item in progress(items, "Tagging", lambda: count_files(source, skip=skip)):
            if isinstance(item, InputError):
                fail(item)
                continue
            if format == "zip":
                submitted.append(item)
            yield item

    def verify(archive: Path) -> None:
        from bsnlp_ner.evaluation import check_responses

        if failures:
            raise InputError(f"{output}: not written, since it would lack some documents")
        for finding in check_responses(submitted, archive, pipeline.edition):
            if finding.level == "error":
                fail(InputError(str(finding).replace(str(archive), str(output))))
        if failures:
            raise InputError(f"{output}: not written, since it did not pass the check")

    items = read_documents(
        source,
        languages=pipeline.languages,
        lang=lang,
        encoding=encoding,
        skip=skip,
        columns=format == "conll",
    )
    written = 0
    with open_output(format, output, source, verify=verify if format == "zip" else None) as writer:
        results = pipeline.stream(
            documents(),
            writer.render,
            entities=entities,
            jobs=jobs,
            scheduler=scheduler,
            confidence=format == "jsonl",
            tokens=format == "conll",
        )
        with closing(results):
            for rendered in results:
                try:
                    writer.write(rendered)
                    written += 1
                except InputError as error:
                    fail(error)
        if failures and not written:
            kept = f", so {output} stays as it was" if target and target.exists() else ""
            raise InputError(f"nothing could be tagged{kept}")
    return Outcome(written, failures)
