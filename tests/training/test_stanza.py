"""The `stanza` extra, with the real library and tiny models that are trained here."""

import subprocess
import sys
from pathlib import Path

import pytest

from bsnlp_ner import Pipeline

SCRIPT = Path(__file__).parents[2] / "scripts/train_stanza.py"
PEOPLE = [("Ana", "Ano"), ("Maja", "Majo"), ("Eva", "Evo"), ("Nina", "Nino"), ("Tina", "Tino")]
SENTENCES = [
    [(a, a, "PROPN", "Case=Nom"), ("vidi", "videti", "VERB", "_"), (form, b, "PROPN", "Case=Acc")]
    for a, _ in PEOPLE
    for b, form in PEOPLE
]


@pytest.fixture
def call(tmp_path):
    rows = (
        "".join(f"{form} {'B-PER' if tag == 'PROPN' else 'O'}\n" for form, _, tag, _ in sentence)
        for sentence in SENTENCES
    )
    (tmp_path / "corpus.conll").write_text("\n".join(rows))
    return "train", "--lang", "sl", "--corpus", tmp_path / "corpus.conll", "--out", tmp_path / "out"


def test_without_the_extra_the_message_says_what_to_install(cli, call, monkeypatch):
    monkeypatch.setitem(sys.modules, "stanza", None)
    result = cli(*call, "--config", "stanza")
    assert result.exit_code == 1
    assert "extra [stanza]" in result.stderr


def test_without_its_models_the_message_says_what_to_download(cli, call, tmp_path):
    pytest.importorskip("stanza", reason="needs the extra [stanza]")
    (tmp_path / "none.toml").write_text(f"[stanza]\ndir = '{tmp_path}'\n")
    result = cli(*call, "--config", tmp_path / "none.toml")
    assert result.exit_code == 1
    assert "stanza.download('sl'" in result.stderr


def test_a_model_takes_its_tokens_from_stanza(cli, call, tmp_path):
    pytest.importorskip("stanza", reason="needs the extra [stanza]")
    blocks = (
        f"# text = {' '.join(word[0] for word in sentence)}\n"
        + "".join(
            f"{at}\t{form}\t{lemma}\t{tag}\t{tag}\t{case}\t{at - 1}\t"
            f"{'dep' if at > 1 else 'root'}\t_\t_\n"
            for at, (form, lemma, tag, case) in enumerate(sentence, 1)
        )
        for sentence in SENTENCES * 4
    )
    (tmp_path / "tiny.conllu").write_text("\n".join(blocks))
    command = [sys.executable, SCRIPT, tmp_path, tmp_path / "stanza", "--lang=sl", "--effort=0.06"]
    subprocess.run(command, check=True, capture_output=True)
    assert cli(*call, "--config", tmp_path / "stanza/sl.toml").exit_code == 0
    pipeline = Pipeline.load(tmp_path / "out")
    assert pipeline.languages["sl"].stanza["package"] == "tiny"
    found = pipeline("Ma\u00adja vidi Evo", "sl").mentions
    assert [(m.start, m.end, m.base) for m in found] == [(0, 5, "Maja"), (11, 14, "Eva")]
