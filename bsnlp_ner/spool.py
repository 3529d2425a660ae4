"""Keeps tagged batches until the collection's names are decided: a few in memory, then on disk."""

import pickle
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

_IN_MEMORY = 20  # batches


class Spool[Item](ExitStack):
    def __init__(self) -> None:
        super().__init__()
        self._items: list[Item] = []
        self._file: IO[bytes] | None = None
        self._written = 0

    def append(self, item: Item) -> None:
        if len(self._items) < _IN_MEMORY:
            self._items.append(item)
            return
        # The file has no name, so nobody else can alter it and not even a kill leaves it behind.
        self._file = self._file or self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        pickle.dump(item, self._file, pickle.HIGHEST_PROTOCOL)
        self._written += 1

    def __iter__(self) -> Iterator[Item]:
        yield from self._items
        if self._file:
            self._file.seek(0)
            yield from (pickle.load(self._file) for _ in range(self._written))
