import os
import pickle
import signal
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.documents import count_files
from bsnlp_ner.formats.output import open_output
from bsnlp_ner.formats.staging import whole_file

DOCUMENT = Document(
    text="W Łodzi",
    lang="pl",
    id="007",
    path="news/pl/a.txt",
    mentions=(Mention(2, 7, "Łodzi", "Łódź", "LOC", "1"),),
    sentences=(((0, 1), (2, 7)),),
)
RESPONSE = "007\nŁodzi\tŁódź\tLOC\t1\n"
FORMATS = ["bsnlp", "jsonl", "conll", "html", "zip"]


def write(format, output, source="-", documents=(DOCUMENT,), **options):
    with open_output(format, output, source, **options) as writer:
        render = pickle.loads(pickle.dumps(writer.render))
        for document in documents:
            writer.write(pickle.loads(pickle.dumps(render(document))))


def contents(folder):
    return {
        path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes()
        for path in folder.rglob("*")
    }


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in").mkdir()
    (tmp_path / "in/a.txt").write_text("Praha")
    return tmp_path / "in"


def test_responses_mirror_the_tree_beside_other_files(tmp_path):
    out = tmp_path / "new/out"
    write("bsnlp", out, documents=[replace(DOCUMENT, mentions=())])
    (out / "news/notes.txt").write_text("mine")
    write("bsnlp", out)
    assert contents(out) == {
        "news": False,
        "news/notes.txt": b"mine",
        "news/pl": False,
        "news/pl/a.txt.out": RESPONSE.encode(),
    }


def test_standard_output(capsysbinary):
    write("bsnlp", "-", documents=[DOCUMENT] * 2)
    assert capsysbinary.readouterr().out.decode() == f"{RESPONSE}\n{RESPONSE}"
    write("conll", "-", documents=[DOCUMENT] * 2)
    assert capsysbinary.readouterr().out.decode() == "-DOCSTART- O\n\nW O\nŁodzi B-LOC\n\n" * 2


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("earlier", [False, True])
def test_interruption_changes_nothing(tmp_path, format, earlier):
    out = tmp_path / "new/out"
    if earlier:
        write(format, out)
    before = contents(tmp_path)
    with pytest.raises(KeyboardInterrupt), open_output(format, out, "-") as writer:
        writer.write(writer.render(replace(DOCUMENT, id="8")))
        raise KeyboardInterrupt
    assert contents(tmp_path) == before


def test_ctrl_c_waits_until_all_responses_are_in_place(tmp_path, monkeypatch):
    rename = os.replace
    monkeypatch.setattr(os, "replace", lambda *a: (signal.raise_signal(signal.SIGINT), rename(*a)))
    with pytest.raises(KeyboardInterrupt):
        write("bsnlp", tmp_path, documents=[replace(DOCUMENT, path=name) for name in "abc"])
    assert sorted(contents(tmp_path)) == ["a.out", "b.out", "c.out"]


def run_writing(format, out, then):
    script = (
        "import os, resource, sys\n"
        "from bsnlp_ner.document import Document\n"
        "from bsnlp_ner.formats.output import open_output\n"
        "with open_output(*sys.argv[1:], '-') as writer:\n"
        "    writer.write(writer.render(Document(text='a', lang='pl', id='1')))\n"
        f"    {then}\n"
    )
    return subprocess.run([sys.executable, "-c", script, format, out], capture_output=True)


@pytest.mark.parametrize("format", ["bsnlp", "jsonl"])
def test_kill_leaves_no_output_and_the_next_run_clears_up(tmp_path, format):
    assert run_writing(format, tmp_path / "out", "os.kill(os.getpid(), 15)").returncode == 143
    assert not contents(tmp_path)
    assert run_writing(format, tmp_path / "out", "os.kill(os.getpid(), 9)").returncode == -9
    assert not (tmp_path / "out").exists()
    write(format, tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["out"]


@pytest.mark.parametrize("format", ["jsonl", "html", "zip"])
def test_no_room_leaves_nothing_and_names_the_output(tmp_path, format):
    run = run_writing(format, tmp_path / "out", "resource.setrlimit(resource.RLIMIT_FSIZE, (9, 9))")
    assert run.stderr.decode().endswith(f"File too large: '{tmp_path / 'out'}'\n")
    assert not contents(tmp_path)


def test_a_live_run_keeps_its_draft_while_another_runs(tmp_path):
    with whole_file(tmp_path / "out") as file:
        write("jsonl", tmp_path / "out")
        file.write(b"last")
    assert contents(tmp_path) == {"out": b"last"}


def test_replaced_file_keeps_its_link_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    with whole_file(tmp_path / "link") as file:
        file.write(b"new")
    assert (tmp_path / "real").read_bytes() == b"new"
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("format", "input", "output", "cause"),
    [
        ("bsnlp", "in", "in", "this is the input"),
        ("jsonl", "in/a.txt", "in/../in/a.txt", "this is the input"),
        ("conll", "in", "in/a.txt", "one of the input files"),
        ("zip", "in", "link", "one of the input files"),
        ("jsonl", "in/a.txt", "b.txt", "another input file"),
        ("jsonl", "in", "b.txt", "is no jsonl output"),
        ("conll", "in", "index.html", "is no conll output"),
        ("zip", "in", "b.txt", "is no zip output"),
        ("bsnlp", "in", "new.jsonl", "give --format jsonl"),
        ("bsnlp", "in", "b.txt", "a file, where"),
        ("jsonl", "in", ".", "a folder, where"),
        ("jsonl", "in", "b.txt/x", "Not a directory"),
        ("html", "in", ".", "not part of an earlier report"),
        ("html", "in", "-", "name a folder"),
    ],
)
def test_wrong_destination_is_refused_on_entry(source, monkeypatch, format, input, output, cause):
    monkeypatch.chdir(source.parent)
    (source.parent / "b.txt").write_text("Brno")
    (source.parent / "index.html").write_text("mine")
    (source.parent / "link").symlink_to("in/a.txt")
    before = contents(source.parent)
    with pytest.raises(InputError, match=cause), open_output(format, output, input):
        pytest.fail("the body ran")
    assert contents(source.parent) == before


def test_response_never_lands_on_an_input(source):
    (source / "a.txt.out").write_text("Praha\nBrno\n")
    with pytest.raises(InputError, match="an input file"):
        write("bsnlp", source.parent, source, [replace(DOCUMENT, path="in/a.txt")])


@pytest.mark.parametrize("name", ["bsnlp", "html", "a.jsonl", "a.zip"])
def test_earlier_output_in_the_input_is_replaced_and_not_read(source, name):
    for _ in range(2):
        write(name.rpartition(".")[2], source / name, source)
    assert count_files(source) == 1


@pytest.mark.parametrize(
    ("format", "other"),
    [
        ("bsnlp", "news/pl/a.txt.out/b.txt"),
        ("bsnlp", "news/pl/a.txt"),
        ("html", "news/pl/a.txt"),
        ("zip", "news/A.txt"),
    ],
)
def test_two_inputs_never_share_an_output(tmp_path, format, other):
    with pytest.raises(InputError, match="rename one"):
        write(format, tmp_path / "out", documents=[DOCUMENT, replace(DOCUMENT, path=other)])


@pytest.mark.parametrize(
    ("folder", "path"),
    [("raw", "news/pl/a"), ("raw/news", "pl/a"), ("raw/news/pl", "a"), ("raw", "pl/news/a")],
)
def test_archive_has_topic_and_language_from_any_level(tmp_path, folder, path):
    (tmp_path / folder).mkdir(parents=True)
    write("zip", tmp_path / "a.zip", tmp_path / folder, [replace(DOCUMENT, path=path)])
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert archive.namelist() == ["news/pl/a.out"]
        assert archive.read("news/pl/a.out").decode() == RESPONSE


def test_archive_that_fails_its_check_is_not_kept(tmp_path):
    def verify(path):
        with zipfile.ZipFile(path) as archive:
            raise InputError(archive.namelist()[0])

    with pytest.raises(InputError, match=r"a\.txt\.out"):
        write("zip", tmp_path / "a.zip", verify=verify)
    assert not contents(tmp_path)
