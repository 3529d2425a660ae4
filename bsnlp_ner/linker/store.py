"""The entity store: a SQLite file that carries IDs from one run to the next."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    with closing(sqlite3.connect(path)) as connection, connection:
        yield Store(connection)
