"""`tag` and `submit`, from files to files."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

TASK = "007\r\ncz\r\n2020-01-01\r\nhttps://example.org/Brno\r\nCesta do Ostravy\r\nByl v Praze.\r\n"


def test_a_task_document(cli, tmp_path):
    (tmp_path / "a.txt").write_bytes(TASK.encode("utf-8-sig"))
    assert cli("tag", tmp_path / "a.txt", tmp_path / "out").exit_code == 0
    assert (tmp_path / "out/a.txt.out").read_text("utf-8") == (
        "007\nOstravy\tOstrava\tLOC\tLOCOstrava\nPraze\tPraha\tLOC\tLOCPrague\n"
    )


def test_a_bad_file_gets_a_line_and_the_others_are_tagged(cli, tmp_path, examples):
    source = shutil.copytree(examples, tmp_path / "in")
    (source / "pl/old.txt").write_bytes("Zażółć gęślą jaźń".encode("cp1250"))
    result = cli("tag", source, tmp_path / "out")
    [line] = result.stderr.splitlines()
    assert result.exit_code == 1
    assert "old.txt" in line
    assert "--encoding" in line
    assert len(list(tmp_path.glob("out/*/story.txt.out"))) == 8


def test_jsonl_lists_every_occurrence(cli):
    text = "Byl v Praze a v Praze zůstal."
    record = json.loads(
        cli("tag", "-", "-", "--lang", "cs", "--format", "jsonl", input=text).stdout
    )
    assert list(record) == ["id", "path", "lang", "text", "mentions"]
    assert [(m["start"], m["base"]) for m in record["mentions"]] == [(6, "Praha"), (16, "Praha")]


def test_a_column_file_keeps_its_tokens(cli):
    columns = "Byl O\nv O\nNovém B-LOC\nYorku I-LOC\n. O\n"
    result = cli("tag", "-", "-", "--lang", "cs", "--format", "conll", input=columns)
    assert result.stdout.split("\n")[:5] == [f"{r} {r.split()[1]}" for r in columns.splitlines()]


def test_a_submission_passes_the_check(cli, tmp_path, examples):
    archive = tmp_path / "run.zip"
    assert cli("submit", examples, archive, "--edition", 2021).exit_code == 0
    assert "examples/pl/story.txt.out" in zipfile.ZipFile(archive).namelist()
    assert cli("check", examples, archive, "--edition", 2021).exit_code == 0
    assert cli("check", examples, archive, "--edition", 2017).exit_code == 1


@pytest.mark.parametrize("call", ["tag missing out", "tag - - --lang xx", "tag - - --jobs 0"])
def test_a_wrong_call_exits_with_2(cli, call):
    assert cli(*call.split(), input="").exit_code == 2


def test_the_hash_seed_and_the_locale_change_nothing(examples):
    command = [sys.executable, "-m", "bsnlp_ner", "tag", examples, "-", "--format", "jsonl"]
    settings = [{"PYTHONHASHSEED": "1"}, {"PYTHONHASHSEED": "2", "LC_ALL": "C", "PYTHONUTF8": "0"}]
    one, other = (subprocess.check_output(command, env=os.environ | each) for each in settings)
    assert one == other != b""


def test_the_2017_set_reaches_its_floor(cli, shared, tmp_path):
    cli("tag", shared / "data/bsnlp2017/raw", tmp_path)
    report = json.loads(cli("evaluate", shared / "data/bsnlp2017/gold", tmp_path, "--json").stdout)
    assert report["overall"]["strict"]["all"]["all"]["f"] >= 0.75
