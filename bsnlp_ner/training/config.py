"""Training configs."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.text import read_text
from bsnlp_ner.shipped import CONFIGS
from bsnlp_ner.tagger.features import FAMILIES
from bsnlp_ner.tagger.fitting import Settings


@dataclass(frozen=True, slots=True, kw_only=True)
class Config:
    """docs/training.md describes the keys. Paths are under the data folder."""

    name: str = ""
    languages: list[str] = field(default_factory=list)
    topics: list[str] = field(default_factory=list)
    split: str = ""
    not_names: str = ""
    held_out: list[str] = field(default_factory=list)
    corpora: dict[str, dict[str, Any]] = field(default_factory=dict)
    types: dict[str, str] = field(default_factory=dict)
    name_lists: dict[str, list[str]] = field(default_factory=dict)
    tagger: dict[str, Any] = field(default_factory=dict)
    normalizer: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    linker: dict[str, list[str]] = field(default_factory=dict)
    stanza: dict[str, Any] = field(default_factory=dict)

    @property
    def settings(self) -> Settings:
        return Settings(**self.tagger)

    def paths(self) -> list[str]:
        """Everything that training reads."""
        topics = [f"slavicner/{half}/{topic}" for topic in self.topics for half in ("raw", "ner")]
        split = [self.split, "slavicner/raw", "slavicner/ner"] if self.split else []
        tables = [*self.corpora.values(), self.name_lists, self.normalizer, self.linker]
        return list(dict.fromkeys([*topics, *split, *self.held_out, *_listed(tables)]))


def _listed(tables: Sequence[Mapping[str, Any]]) -> Iterator[str]:
    for table in tables:
        for value in table.values():
            if isinstance(value, Mapping):
                yield from _listed([value])
            elif isinstance(value, list):
                yield from map(str, value)


def read_config(path: Path) -> Config:
    """`path` may also be the name of a shipped config, such as `release`."""
    path = _located(path, Path())
    table = {"name": path.stem, **_table(path, ())}
    _check(table, Config(), path)
    _check(table.get("tagger", {}), Settings(), path)
    config = Config(**table)
    _check_values(config, path)
    return config


def _located(path: Path, beside: Path) -> Path:
    shipped = CONFIGS / f"{path.stem}.toml"
    if (beside / path).is_file() or path.parent not in (Path(), Path("configs")):
        return beside / path
    return shipped if shipped.is_file() else beside / path


def _table(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path.resolve() in children:
        raise InputError(f"{path}: extends itself")
    try:
        table = tomllib.loads("\n".join(read_text(path).splitlines()))
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: not valid TOML: {error}") from None
    if "extends" not in table:
        return table
    parent = _located(Path(str(table.pop("extends"))), path.parent)
    merged = _table(parent, (*children, path.resolve()))
    for key, value in table.items():
        both = isinstance(value, dict) and isinstance(merged.get(key), dict)
        merged[key] = merged[key] | value if both else value
    return merged


def _check(table: Mapping[str, Any], defaults: Config | Settings, path: Path) -> None:
    names = [known.name for known in fields(defaults)]
    for key, value in table.items():
        if key not in names:
            raise InputError(f"{path}: unknown key {key!r}; there are {', '.join(names)}")
        default = getattr(defaults, key)
        kinds = {float: (float, int), tuple: (list,)}.get(type(default), (type(default),))
        if not isinstance(value, kinds) or (isinstance(value, int | float) and value < 0):
            raise InputError(f"{path}: {key} cannot be {value!r}; its default is {default!r}")


def _check_values(config: Config, path: Path) -> None:
    for family in config.settings.without:
        if family not in FAMILIES:
            raise InputError(f"{path}: without: {family!r} is none of {', '.join(FAMILIES)}")
    if not config.settings.iterations:
        raise InputError(f"{path}: iterations must be 1 or more")
    for name, corpus in config.corpora.items():
        keys = corpus if isinstance(corpus, dict) else {}
        if not isinstance(keys.get("lang"), str) or not isinstance(keys.get("files"), list):
            raise InputError(f'{path}: write the corpus as {name} = {{ lang = "pl", files = [] }}')
    try:
        re.compile(config.not_names, re.VERBOSE)
    except re.error as error:
        raise InputError(f"{path}: not_names is no regular expression: {error}") from None
