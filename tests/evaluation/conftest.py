import zipfile

import pytest
from click.testing import CliRunner

from bsnlp_ner.cli import main


@pytest.fixture
def tree(tmp_path):
    """Writes files into a folder or a zip archive. `|` stands for a tab."""

    def write(name, files):
        root = tmp_path / name
        files = {
            path: data if isinstance(data, bytes) else data.replace("|", "\t").encode()
            for path, data in files.items()
        }
        if name.endswith(".zip"):
            with zipfile.ZipFile(root, "w", zipfile.ZIP_DEFLATED) as archive:
                for path, data in files.items():
                    archive.writestr(path, data)
            return root
        root.mkdir(parents=True, exist_ok=True)
        for path, data in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_bytes(data)
        return root

    return write


@pytest.fixture
def run():
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
