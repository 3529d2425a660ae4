"""The report: static pages of entities and documents, which open from disk."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, lru_cache
from html import escape
from pathlib import Path
from typing import NamedTuple

import jinja2

from bsnlp_ner.document import Document, Mention, clean
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.files import is_output
from bsnlp_ner.formats.staging import whole_folder
from bsnlp_ner.formats.text import legible

_TEMPLATES = Path(__file__).parent / "templates"
_ASSETS = ("report.css", "report.js")
_LISTS = ("index.html", "documents.html")
_FOLDERS = ("entities", "documents")
_BLOCK = 20_000  # characters laid out at a time, so that a book opens as fast as an article


class _Form(NamedTuple):
    entity: str
    text: str
    base: str
    type: str


class _Entry(NamedTuple):
    """A document as the lists show it."""

    page: str
    title: str
    path: str
    lang: str
    mentions: int


class Page(NamedTuple):
    entry: _Entry
    html: bytes
    forms: dict[_Form, int]


@dataclass(slots=True)
class _Entity:
    forms: Counter[tuple[str, _Form]] = field(default_factory=Counter)  # with their language
    documents: Counter[_Entry] = field(default_factory=Counter)


def highlight(document: Document) -> str:
    """The text with its names marked, as a fragment that brings its own style."""
    return _render("fragment.html", lang=document.lang, blocks=_blocks(document, links=False))


def render_page(document: Document) -> Page:
    forms = Counter(map(_form, document.mentions))
    path = legible(document.path or document.id)
    opening = document.title or document.text[:2000].lstrip().partition("\n")[0]
    title = clean(opening[:2000]) or path
    entry = _Entry(
        page=_page(path or document.text),
        title=title if len(title) <= 120 else f"{title[:119]}…",
        path=path,
        lang=document.lang,
        mentions=len(document.mentions),
    )
    html = _render(
        "document.html",
        root="../",
        entry=entry,
        document=document,
        # Any other scheme, such as `javascript:`, is shown and not linked.
        linked=re.match(r"(?i)https?://", document.url),
        blocks=_blocks(document, links=True),
    )
    return Page(entry, html.encode(), forms)


@contextmanager
def open_report(folder: Path) -> Iterator[Callable[[Page], None]]:
    """A function that takes each document's page. The lists are made when the body ends."""
    for name in (*_LISTS, *_ASSETS):
        if (folder / name).exists() and not is_output(folder / name):
            raise InputError(f"{folder / name}: not part of an earlier report; name another folder")
    entries: dict[str, _Entry] = {}
    entities: defaultdict[str, _Entity] = defaultdict(_Entity)

    def write(page: Page) -> None:
        entry = page.entry
        if entry.page in entries:
            raise InputError(f"{folder}: two documents are both called {entry.path}; rename one")
        (draft / "documents" / entry.page).write_bytes(page.html)
        entries[entry.page] = entry
        for form, count in page.forms.items():
            entity = entities[form.entity]
            entity.forms[entry.lang, form] += count
            entity.documents[entry] += count

    with whole_folder(folder) as draft:
        for name in _FOLDERS:
            (draft / name).mkdir()
        yield write
        _write_lists(draft, list(entries.values()), entities)
        # An earlier report's pages would keep texts that are no longer in the input.
        stale = [
            path
            for name in _FOLDERS
            for path in (folder / name).glob(f"{'[0-9a-f]' * 16}.html")
            if not (draft / name / path.name).exists() and is_output(path)
        ]
    for path in stale:
        path.unlink(missing_ok=True)


def _write_lists(draft: Path, entries: list[_Entry], entities: dict[str, _Entity]) -> None:
    rows = [_write_entity(draft, id, entity) for id, entity in entities.items()]
    rows.sort(key=lambda row: (-row.mentions, row.name))
    languages = sorted({entry.lang for entry in entries})
    shared = {
        "root": "",
        "languages": languages,
        "totals": (len(rows), sum(entry.mentions for entry in entries), len(entries)),
    }
    types = sorted({type for row in rows for type in row.types})
    (draft / "index.html").write_bytes(
        _render("index.html", rows=rows, types=types, **shared).encode()
    )
    (draft / "documents.html").write_bytes(
        _render("documents.html", rows=entries, **shared).encode()
    )
    for name in _ASSETS:
        (draft / name).write_bytes(_render(name).encode())


class _Row(NamedTuple):
    """An entity as the index shows it. The script there reads the fields in this order."""

    page: str
    name: str
    id: str
    types: list[str]  # commonest first
    languages: dict[str, tuple[int, int, str]]  # mentions, documents and name in each
    spellings: list[str]
    mentions: int


def _write_entity(draft: Path, id: str, entity: _Entity) -> _Row:
    bases: defaultdict[str, Counter[str]] = defaultdict(Counter)  # by language, and "" for all
    types: Counter[str] = Counter()
    forms: defaultdict[str, dict[str, Counter[str]]] = defaultdict(dict)  # language, base, text
    for (lang, form), count in entity.forms.most_common():
        bases[""][form.base] += count
        bases[lang][form.base] += count
        types[form.type] += count
        forms[lang].setdefault(form.base, Counter())[form.text] += count
    documents = Counter(entry.lang for entry in entity.documents)
    person = types.most_common(1)[0][0] == "PER"
    row = _Row(
        page=_page(id),
        name=_name(bases[""], person),
        id=id,
        types=[type for type, _ in types.most_common()],
        languages={
            lang: (bases[lang].total(), documents[lang], _name(bases[lang], person))
            for lang in sorted(forms)
        },
        spellings=list(dict.fromkeys([*bases[""], *(form.text for _, form in entity.forms)])),
        mentions=types.total(),
    )
    html = _render(
        "entity.html",
        root="../",
        row=row,
        anchor=row.page.removesuffix(".html"),
        forms=forms,
        documents=entity.documents.most_common(),
    )
    (draft / "entities" / row.page).write_bytes(html.encode())
    return row


def _name(bases: Counter[str], person: bool) -> str:
    """The commonest base form, and for a person its full form: `Donald Trump` for `Trump`."""
    ranked = [base for base, _ in bases.most_common()]
    fuller = (base for base in ranked if base.endswith(f" {ranked[0]}"))
    return next(fuller, ranked[0]) if person and " " not in ranked[0] else ranked[0]


def _form(mention: Mention) -> _Form:
    return _clean_form(*mention[2:6])


@lru_cache(maxsize=2**16)
def _clean_form(text: str, base: str, type: str, entity: str) -> _Form:
    base = clean(base or text)
    return _Form(entity or base, clean(text), base, type)


@lru_cache(maxsize=2**16)
def _page(key: str) -> str:
    """A file name that is safe on any system, whatever the ID or path."""
    return f"{hashlib.blake2b(key.encode(), digest_size=8).hexdigest()}.html"


def _blocks(document: Document, *, links: bool) -> list[str]:
    """The text as HTML, cut into blocks at line ends outside names."""
    text = document.text
    blocks: list[str] = []
    parts: list[str] = []
    at = opened = 0
    for mention in sorted(document.mentions, key=lambda mention: (mention.start, -mention.end)):
        if mention.start < at:
            continue  # nested in the one before
        if mention.start - opened > _BLOCK and (cut := text.find("\n", at, mention.start) + 1):
            blocks.append("".join([*parts, escape(text[at:cut])]))
            parts, at, opened = [], cut, cut
        form = _form(mention)
        type, base, id = escape(form.type), escape(form.base), escape(mention.entity)
        mark = (
            f'<mark data-type="{type}" data-base="{base}" data-id="{id}" '
            f'title="{base} · {type} · {id}">{escape(text[mention.start : mention.end])}</mark>'
        )
        parts.append(escape(text[at : mention.start]))
        parts.append(f'<a href="../entities/{_page(form.entity)}">{mark}</a>' if links else mark)
        at = mention.end
    return [*blocks, "".join([*parts, escape(text[at:])])]


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        auto_reload=False,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters["counted"] = lambda n, one, many: f"{n:,} {one if n == 1 else many}"
    return environment


def _render(name: str, **values: object) -> str:
    return _environment().get_template(name).render(values)
