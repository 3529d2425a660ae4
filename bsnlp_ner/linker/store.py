"""The entity store: a SQLite file that carries IDs from one run to the next."""

import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from bsnlp_ner.document import Name
from bsnlp_ner.errors import InputError

FORMAT = 1
WAIT = 5.0  # seconds for another writer to finish
_APPLICATION = int.from_bytes(b"BSNE")
_PER_KEY = 16
_SCHEMA = f"""
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
CREATE TABLE entities (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, type TEXT NOT NULL, name TEXT NOT NULL,
    listed INTEGER NOT NULL, weight INTEGER NOT NULL, merged_into INTEGER REFERENCES entities);
CREATE INDEX merged ON entities (merged_into) WHERE merged_into IS NOT NULL;
CREATE TABLE documents (number INTEGER PRIMARY KEY, digest BLOB NOT NULL UNIQUE);
CREATE TABLE names (
    number INTEGER PRIMARY KEY, lang TEXT NOT NULL, form TEXT NOT NULL, type TEXT NOT NULL,
    base TEXT NOT NULL, UNIQUE (lang, form, type));
CREATE TABLE mentions (
    document INTEGER REFERENCES documents, name INTEGER REFERENCES names,
    entity INTEGER NOT NULL REFERENCES entities, PRIMARY KEY (document, name)) WITHOUT ROWID;
CREATE TABLE definitions (
    number INTEGER PRIMARY KEY, entity INTEGER NOT NULL REFERENCES entities, lang TEXT NOT NULL,
    type TEXT NOT NULL, base TEXT NOT NULL, owner TEXT NOT NULL,
    UNIQUE (entity, lang, type, base, owner));
CREATE TABLE keys (
    key TEXT, definition INTEGER REFERENCES definitions,
    PRIMARY KEY (key, definition)) WITHOUT ROWID
"""


class Definition(NamedTuple):
    """A name that identifies an entity by itself, as `Donald Trump` does and `Trump` does not."""

    lang: str
    type: str
    base: str
    owner: str  # the country of a body whose name leaves it out


class Stored(NamedTuple):
    id: str
    listed: bool  # the ID came from the user's name list
    weight: int
    definitions: list[Definition]


@dataclass(frozen=True, slots=True)
class Entity:
    """A row of the listing. `names` holds, by language, each base form's number of documents."""

    id: str
    type: str
    name: str
    documents: int
    other_ids: tuple[str, ...]
    names: dict[str, dict[str, int]]


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._run = connection.execute
        self._run_many = connection.executemany

    def __contains__(self, id: object) -> bool:
        return self._number(id) is not None

    def related(self, keys: Iterable[str]) -> list[Stored]:
        """The entities that have a definition under one of the keys, oldest first."""
        query = """SELECT entity FROM keys JOIN definitions ON number = definition
            WHERE key = ? ORDER BY definition LIMIT ?"""
        numbers = {number for key in keys for (number,) in self._run(query, (key, _PER_KEY))}
        found = []
        for number in sorted(numbers):
            id, listed, weight = self._run(
                "SELECT id, listed, weight FROM entities WHERE number = ?", (number,)
            ).fetchone()
            rows = self._run(
                "SELECT lang, type, base, owner FROM definitions WHERE entity = ? ORDER BY number",
                (number,),
            )
            found.append(Stored(id, bool(listed), weight, [Definition(*row) for row in rows]))
        return found

    def earlier(self, digest: bytes) -> dict[tuple[str, ...], str]:
        """The ID that each name of this text was given before."""
        rows = self._run(
            """SELECT lang, form, names.type, id FROM documents
            JOIN mentions ON document = documents.number JOIN names ON mentions.name = names.number
            JOIN entities ON entity = entities.number WHERE digest = ?""",
            (digest,),
        )
        return {row[:3]: row[3] for row in rows}

    def add_entity(self, id: str, type: str, name: str, *, listed: bool, weight: int) -> int:
        return self._insert(
            """INSERT INTO entities (id, type, name, listed, weight) VALUES (?, ?, ?, ?, ?)
            ON CONFLICT (id) DO UPDATE SET listed = max(listed, excluded.listed),
            weight = weight + excluded.weight, merged_into = NULL""",
            id, type, name, listed, weight,
        )  # fmt: skip

    def add_name(self, name: Name, base: str) -> int:
        return self._insert(
            """INSERT INTO names (lang, form, type, base) VALUES (?, ?, ?, ?)
            ON CONFLICT (lang, form, type) DO UPDATE SET base = base""",
            *name, base,
        )  # fmt: skip

    def add_definition(self, entity: int, definition: Definition, keys: Iterable[str]) -> None:
        added = self._run(
            "INSERT OR IGNORE INTO definitions VALUES (NULL, ?, ?, ?, ?, ?)", (entity, *definition)
        )
        if added.rowcount:
            rows = [(key, added.lastrowid) for key in sorted(keys)]
            self._run_many("INSERT INTO keys VALUES (?, ?)", rows)

    def add_mentions(self, digest: bytes, mentions: Iterable[tuple[int, int]]) -> None:
        """Records a document's names and their entities, by the numbers that adding them gave."""
        document = self._insert(
            """INSERT INTO documents (digest) VALUES (?)
            ON CONFLICT (digest) DO UPDATE SET digest = digest""",
            digest,
        )
        rows = [(document, *mention) for mention in mentions]
        self._run_many("INSERT OR REPLACE INTO mentions VALUES (?, ?, ?)", rows)

    def merge(self, id: str, into: int) -> None:
        """Makes `id` another ID of that entity. Its mentions keep it."""
        numbers = {"old": self._number(id), "new": into}
        self._run(
            "UPDATE entities SET merged_into = :new WHERE number = :old OR merged_into = :old",
            numbers,
        )
        self._run("UPDATE OR REPLACE definitions SET entity = :new WHERE entity = :old", numbers)

    def entities(self) -> list[Entity]:
        """All entities, those in most documents first."""
        live = "coalesce(merged_into, entities.number)"
        joined = "FROM mentions JOIN entities ON entity = entities.number"
        counts = Counter(
            dict(self._run(f"SELECT {live}, count(DISTINCT document) {joined} GROUP BY 1"))
        )
        names: dict[int, dict[str, dict[str, int]]] = defaultdict(dict)
        for number, lang, base, count in self._run(
            f"""SELECT {live}, lang, base, count(DISTINCT document) {joined}
            JOIN names ON mentions.name = names.number GROUP BY 1, 2, 3 ORDER BY 2, 4 DESC, 3"""
        ):
            names[number].setdefault(lang, {})[base] = count
        others = defaultdict(list)
        for number, id in self._run(
            "SELECT merged_into, id FROM entities WHERE merged_into ORDER BY id"
        ):
            others[number].append(id)
        rows = self._run("SELECT number, id, type, name FROM entities WHERE merged_into IS NULL")
        found = [
            Entity(id, type, name, counts[number], tuple(others[number]), names[number])
            for number, id, type, name in rows
        ]
        return sorted(found, key=lambda entity: (-entity.documents, entity.id))

    def _number(self, id: object) -> int | None:
        row = self._run("SELECT number FROM entities WHERE id = ?", (id,)).fetchone()
        return row[0] if row else None

    def _insert(self, statement: str, *values: object) -> int:
        return int(self._run(statement + " RETURNING number", values).fetchone()[0])


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """The store at `path`, new if need be, locked against other writers until the block ends.

    What the block writes is kept only if it ends without an exception.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connect(path, "rwc") as connection:
        connection.execute("BEGIN IMMEDIATE")
        if _is_blank(connection, path):
            for statement in _SCHEMA.split(";"):
                connection.execute(statement)
        yield Store(connection)
        connection.execute("COMMIT")


def list_entities(path: Path) -> list[Entity]:
    path.stat()  # for the system's own word on a missing file
    # Not read-only: after a kill, SQLite must be free to undo the unfinished write.
    with _connect(path, "rw") as connection:
        connection.execute("BEGIN")
        return [] if _is_blank(connection, path) else Store(connection).entities()


@contextmanager
def _connect(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    """A connection that rolls back whatever is not committed, and tells its faults in one line."""
    address = f"{path.absolute().as_uri()}?mode={mode}"
    try:
        connection = sqlite3.connect(address, timeout=WAIT, isolation_level=None, uri=True)
        with closing(connection):
            yield connection
    except sqlite3.DatabaseError as error:
        causes = {
            "SQLITE_BUSY": "another run is using this entity store; try again when it has ended",
            "SQLITE_NOTADB": "not an entity store",
            "SQLITE_CORRUPT": "the entity store is damaged",
        }
        cause = causes.get(getattr(error, "sqlite_errorname", ""), str(error))
        raise InputError(f"{path}: {cause}") from None


def _is_blank(connection: sqlite3.Connection, path: Path) -> bool:
    """Whether the file is empty, as a first run leaves it if it fails. Refuses what is not ours."""
    # SQLite also takes a file of one byte for empty.
    if not path.stat().st_size:
        return True
    (application,) = connection.execute("PRAGMA application_id").fetchone()
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if application != _APPLICATION:
        raise InputError(f"{path}: not an entity store")
    if version > FORMAT:
        raise InputError(
            f"{path}: the entity store has format {version}, and this version of bsnlp-ner reads"
            f" {FORMAT}; upgrade bsnlp-ner"
        )
    return False
