"""Long documents in pieces, so that memory does not depend on a document's size."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import replace

from bsnlp_ner.document import Document

_TEXT = 200_000  # characters
_COLUMNS = 6_000  # about an article, since a column file often marks no documents


def pieces(document: Document) -> Iterator[tuple[int, Document]]:
    """Each piece, after its offset in the document."""
    text = document.text
    if len(text) <= (_COLUMNS if document.sentences else _TEXT):
        yield 0, document
        return
    openings = [sentence[0][0] for sentence in document.sentences]
    marked = [mention.start for mention in document.mentions]
    start = 0
    while start < len(text):
        end = _column_cut(text, openings, start) if openings else _text_cut(text, start)
        sentences = document.sentences[bisect_left(openings, start) : bisect_left(openings, end)]
        mentions = document.mentions[bisect_left(marked, start) : bisect_left(marked, end)]
        piece = replace(
            document,
            text=text[start:end],
            title="" if start else document.title[:end],
            sentences=tuple(tuple((a - start, b - start) for a, b in row) for row in sentences),
            mentions=tuple(
                mention._replace(start=mention.start - start, end=min(mention.end, end) - start)
                for mention in mentions
            ),
        )
        yield start, piece
        start = end


def _column_cut(text: str, openings: list[int], start: int) -> int:
    following = bisect_left(openings, max(start, openings[0]) + _COLUMNS)
    return openings[following] if following < len(openings) else len(text)


def _text_cut(text: str, start: int) -> int:
    if len(text) - start <= _TEXT:
        return len(text)
    for gap in ("\n\n", "\n\r\n", ".\n", ".\r", ". ", ", ", "\n", " "):
        if (place := text.rfind(gap, start + _TEXT // 2, start + _TEXT)) >= 0:
            return place + len(gap)
    return start + _TEXT


def in_batches[Item](items: Iterable[tuple[Item, int]], limit: int) -> Iterator[list[Item]]:
    """Consecutive items, from (item, size), in lists that stop growing at `limit`."""
    batch: list[Item] = []
    total = 0
    for item, size in items:
        batch.append(item)
        total += size
        if total >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
