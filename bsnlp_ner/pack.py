"""A model folder: files of plain data, and a manifest that vouches for them."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from bsnlp_ner.errors import InputError
from bsnlp_ner.language import Language, parse_language

FORMAT = 1
MANIFEST = "manifest.json"
_STORED = re.compile(r"\w+/[\w-]+\.[0-9a-f]{8}\.[\w.-]+")


class Pack(Mapping[str, bytes]):
    """The files by name: `<stage>/<language>.<kind>`, or `linker/<kind>` for all languages."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        manifest, self.checksum = _manifest(self.folder)
        self.training: dict[str, Any] = manifest["training"]  # per language, what it learned from
        self._stored: dict[str, str] = manifest["files"]
        self._data = {
            stored: _checked(self.folder / stored, checksum)
            for stored, checksum in manifest["sha256"].items()
        }

    def __getitem__(self, name: str) -> bytes:
        return self._data[self._stored[name]]

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)

    @cached_property
    def languages(self) -> dict[str, Language]:
        names = {code: f"languages/{code}.toml" for code in self.training}
        return {
            code: parse_language(self[name].decode(), str(self.folder / self._stored[name]))
            for code, name in names.items()
        }

    def files_of(self, code: str) -> dict[str, bytes]:
        return {name: self[name] for name in self if name.partition("/")[2].startswith(f"{code}.")}


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _seal(manifest: Mapping[str, Any]) -> str:
    return _digest(json.dumps(manifest, sort_keys=True).encode())


def _manifest(folder: Path) -> tuple[dict[str, Any], str]:
    path = folder / MANIFEST
    if not path.is_file():
        raise InputError(f"{folder}: not a model folder: it has no {MANIFEST}")
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{folder}: models of format {manifest['format']}, and this version reads up to "
                f"{FORMAT}; upgrade bsnlp-ner"
            )
        seal = manifest.pop("checksum")
        if seal == _seal(manifest) and all(map(_STORED.fullmatch, manifest["sha256"])):
            return manifest, seal
    except json.JSONDecodeError, UnicodeError, KeyError, TypeError:
        pass
    raise _damaged(path)


def _checked(path: Path, checksum: str) -> bytes:
    data = path.read_bytes() if path.is_file() else None
    if data is None or _digest(data) != checksum:
        raise _damaged(path)
    return data


def _damaged(path: Path) -> InputError:
    return InputError(f"{path}: missing, cut short or altered; copy or train the models again")


def check_destination(folder: Path) -> None:
    """Fail now rather than after training."""
    from bsnlp_ner.formats.staging import whole_folder

    if (folder / MANIFEST).exists():
        _manifest(folder)  # someone else's file, or a newer model, is not ours to replace
    try:
        with whole_folder(folder):
            raise InterruptedError
    except InterruptedError:
        pass


def write_pack(folder: Path, files: Mapping[str, bytes], training: Mapping[str, Any]) -> None:
    """Replace the folder's models, all at once or not at all.

    Files are stored under their checksums, so the old ones stay valid until the manifest is
    swapped, and what several languages share is stored once.
    """
    from bsnlp_ner.formats.staging import whole_folder

    checksums = {name: _digest(data) for name, data in sorted(files.items())}
    uses = Counter(checksums.values())
    stored = {}
    for name, checksum in checksums.items():
        path = PurePosixPath(name)
        owner, _, kind = path.name.partition(".")
        owner = "shared" if uses[checksum] > 1 else owner
        stored[name] = f"{path.parent}/{owner}.{checksum[:8]}.{kind or 'data'}"
    manifest = {
        "format": FORMAT,
        "training": training,
        "files": stored,
        "sha256": {stored[name]: checksum for name, checksum in checksums.items()},
    }
    old = _manifest(folder)[0]["sha256"] if (folder / MANIFEST).exists() else {}
    with whole_folder(folder) as draft:  # which moves the subfolders in before the manifest
        for name, place in stored.items():
            (draft / place).parent.mkdir(exist_ok=True)
            (draft / place).write_bytes(files[name])
        text = json.dumps({**manifest, "checksum": _seal(manifest)}, indent=1, sort_keys=True)
        (draft / MANIFEST).write_text(f"{text}\n")
    for place in old.keys() - set(stored.values()):
        (folder / place).unlink(missing_ok=True)
