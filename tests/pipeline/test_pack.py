"""Model folders."""

import io
import json
import shutil
import zlib

import numpy as np
import pytest

from bsnlp_ner import Document, InputError
from bsnlp_ner.language import parse_language, shipped_languages
from bsnlp_ner.pack import Pack, write_pack
from bsnlp_ner.shipped import MODELS
from bsnlp_ner.tagger.batch import prepare
from bsnlp_ner.tagger.examples import examples
from bsnlp_ner.tagger.lexicon import Lexicon
from bsnlp_ner.tagger.model import read_table
from bsnlp_ner.tagger.tables import table


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(MODELS, tmp_path / "models")


def test_the_shipped_models_carry_todays_language_files():
    carried = {code: language.source for code, language in Pack(MODELS).languages.items()}
    assert carried == {code: language.source for code, language in shipped_languages().items()}


@pytest.mark.parametrize("file", ["manifest.json", "tagger/*.weights.npz", "languages/pl.*"])
@pytest.mark.parametrize(
    "damage", [lambda data: data[:-40], lambda data: data.replace(b"a", b"b", 3), lambda _: b""]
)
def test_a_damaged_model_gets_one_line(cli, folder, file, damage):
    path = next(folder.glob(file))
    path.write_bytes(damage(path.read_bytes()))
    result = cli("tag", "-", "-", "--lang", "pl", "--models", folder, input="Łódź")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.splitlines() == [
        f"Error: {path}: missing, cut short or altered; copy or train the models again"
    ]


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(InputError, match=r"format 99.*upgrade"):
        Pack(folder)


def test_a_pickle_is_never_loaded():
    file = io.BytesIO()
    np.savez(file, keys=np.array([print], object), values=np.zeros(2))
    with pytest.raises(ValueError, match="pickle"):
        read_table(file.getvalue())


def test_new_models_replace_the_old_and_spare_other_files(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for data in (b"old", b"new"):
        write_pack(tmp_path, {"tagger/pl.weights": data}, {})
    assert dict(Pack(tmp_path)) == {"tagger/pl.weights": b"new"}
    assert len(list(tmp_path.glob("tagger/*"))) == 1
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_features_are_those_of_format_1():
    """Users' models hold these hashes. If they change, so must the format."""
    nothing = table(np.zeros(0, np.uint64), np.zeros(0, np.uint16))
    classes = table(np.zeros(0, np.uint64), np.zeros((0, 4), np.uint16))
    text = "Szef „Gazety” w Варшаве, J. Nowak, zna NATO-a 2.\nKONIEC TEJ SPRAWY"
    batch = prepare([Document(text=text, lang="xx")], parse_language('code = "xx"', ""))
    keys = examples(batch, Lexicon(classes, *[nothing] * 4), ["PER"]).keys
    assert zlib.crc32(np.sort(keys).astype("<u4").tobytes()) == 817297566
