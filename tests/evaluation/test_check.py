import re
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.errors import InputError
from bsnlp_ner.evaluation import check_responses
from bsnlp_ner.formats import response
from bsnlp_ner.formats.output import open_output
from bsnlp_ner.formats.response import parse_response, render_response

DOCUMENT = Document(text="Donald\nTusk w POLSCE", lang="pl", id="007", path="t/pl/a.txt")
GOOD = "007\nDonald Tusk|Donald Tusk|PER|1\nPolsce|Polska|LOC|2\n"
PATH = "t/pl/a.txt.out"


def test_a_response_has_a_line_per_form_type_and_id():
    rows = [
        ("Unii\nE", "ORG", "1"),
        ("UNII E", "ORG", "1"),
        ("Unii E", "LOC", "1"),
        ("Unii E", "ORG", "2"),
    ]
    mentions = tuple(Mention(0, 0, text, "Unia\u00a0E", *rest) for text, *rest in rows)
    assert render_response(Document(text="", lang="pl", id="7", mentions=mentions)) == (
        "7\nUnii E\tUnia E\tORG\t1\nUnii E\tUnia E\tLOC\t1\nUnii E\tUnia E\tORG\t2\n"
    )


@pytest.mark.parametrize("name", ["out", "out.zip"])
@pytest.mark.parametrize(
    "files, expected",
    [
        ({PATH: GOOD}, ""),
        ({"t/pl/any name": GOOD.replace("\n", "\r\n")}, ""),
        ({PATH: "007"}, ""),
        ({PATH: "\ufeff" + GOOD}, "error mark 1"),
        ({PATH: GOOD.replace("|", "\t").encode("utf-16")}, "error encoding 1"),
        ({PATH: ""}, "error empty 1, error missing 1"),
        ({PATH: "\n" + GOOD}, "error header 1, error fields 2"),
        ({PATH: GOOD[2:]}, "error unknown 1, error missing 1"),
        ({PATH: GOOD, "t/pl/b": "007\n"}, "error doubled 1"),
        ({PATH: GOOD + "Tusk|Tusk|PER\n"}, "error fields 4"),
        ({PATH: GOOD + "Tusk||Tusk|PER|1\n"}, "error fields 4"),
        ({PATH: GOOD + "Tusk|Tusk|per|1\n"}, "error category 4"),
        ({PATH: GOOD + "Tusk|Tusk|MISC|1\n"}, "error category 4"),
        ({PATH: GOOD + "Duda|Duda|PER|3\n"}, "error absent 4"),
        ({PATH: GOOD + "POLSCE|Polska|LOC|2\n"}, "error repeated 4"),
        ({PATH: GOOD + "\nTusk|Tusk|PER|PER-Tusk\n"}, "warning blank 4, warning id 5"),
        ({PATH: GOOD + "Polsce|Polska|ORG|3\n"}, "warning ambiguous 4"),
        ({PATH: GOOD, "t/pl/.DS_Store": b"\0"}, "warning litter 1"),
    ],
)
def test_findings(tree, name, files, expected):
    findings = check_responses([DOCUMENT], tree(name, files), "2021")
    assert ", ".join(f"{f.level} {f.kind} {f.line}" for f in findings) == expected


def test_an_archive_with_a_folder_around_it_would_score_nothing(tree):
    (finding,) = check_responses([DOCUMENT], tree("out.zip", {f"out/{PATH}": GOOD}), "2021")
    assert (finding.level, finding.kind) == ("error", "place")


@pytest.mark.parametrize("format, name", [("zip", "out.zip"), ("bsnlp", "out")])
@pytest.mark.parametrize("folder", ["", "t/", "cz/", "t/cz/", "cz/t/", "t/sk/", "a/b/c/"])
def test_our_output_passes_whatever_the_inputs_layout(tree, tmp_path, format, name, folder):
    raw = tree("raw", {f"{folder}a.txt": ""})
    document = Document(text="Brno", lang="cs", id="1", path=f"{folder}a.txt")
    with open_output(format, tmp_path / name, raw) as writer:
        writer.write(writer.render(document))
    findings = check_responses([document], tmp_path / name, "2017")
    assert [finding for finding in findings if finding.level == "error"] == []


def test_an_archive_is_read_under_a_limit(tree, monkeypatch):
    monkeypatch.setattr(response, "SIZE_LIMIT", 2**20)
    with pytest.raises(InputError, match="more than 1 MB"):
        check_responses([], tree("big.zip", {PATH: b"\n" * 2**21}), "2021")
    findings = check_responses([DOCUMENT], tree("blank.zip", {PATH: GOOD + "\n" * 10**6}), "2021")
    assert (len(findings), findings[-1].kind) == (1001, "many")


def test_an_unreadable_archive_gets_one_line(tree, tmp_path):
    archive = tree("cut.zip", {PATH: GOOD})
    archive.write_bytes(archive.read_bytes()[:-30])
    with pytest.raises(InputError, match="not a readable zip"):
        check_responses([], archive, "2021")
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_BZIP2) as file:
        file.writestr(PATH, GOOD)
    with pytest.raises(InputError, match="deflate"):
        check_responses([], archive, "2021")


def test_mentions_are_found_in_a_long_text(tree):
    document = Document(text="w " * 60_000 + "(Donald Tusk) Polsce", lang="pl", id="007")
    folder = tree("out", {"a": GOOD + "Tus|T|PER|1\nTusk Donald|T|PER|1\n"})
    assert [f.line for f in check_responses([document], folder, "2021")] == [5]


def test_only_errors_set_the_exit_status(tree, run):
    raw = tree("raw", {"t/pl/a.txt": "007\npl\n\nhttp://example.org\nDonald Tusk w Polsce"})
    warned = run("check", raw, tree("a", {PATH: GOOD + "\n"}), "--edition", "2021")
    assert warned.exit_code == 0
    assert "Files: 1. Lines: 3 (PER 1, LOC 1, ORG 0, EVT 0, PRO 0), 1 with" in warned.stdout
    failed = run("check", raw, tree("b", {PATH: GOOD + "w|w|EVT|3"}), "--edition", "2017")
    assert failed.exit_code == 1
    assert (
        "a.txt.out:4: error: 'EVT' is not a category of the 2017 edition; write MISC"
        in failed.stdout
    )


ODD = st.text(st.one_of(st.characters(codec="utf-8"), st.sampled_from(" \t\r\n\0\ufeffİΣß\u0301")))


@given(ODD, ODD, st.data())
def test_whatever_is_written_passes(text, id, data):
    words = [word.span() for word in re.finditer(r"\S+", text)]
    mentions = []
    for _ in range(min(len(words), 4)):
        first, last = sorted(data.draw(st.sampled_from(words)) for _ in range(2))
        type = data.draw(st.sampled_from(["PER", "MISC"]))
        start, end = first[0], last[1]
        mentions.append(Mention(start, end, text[start:end], data.draw(ODD), type, data.draw(ODD)))
    document = Document(text=text, lang="pl", id=id, path="a", mentions=tuple(mentions))
    written = render_response(document)
    assert not parse_response(written).short
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "a.out").write_bytes(written.encode())
        findings = check_responses([document], Path(folder), "2017")
    assert [finding for finding in findings if finding.level == "error"] == []
