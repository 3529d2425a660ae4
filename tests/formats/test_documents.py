import io
import os
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Document
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.detection import detect_language
from bsnlp_ner.formats.documents import MAX_BYTES, count_files, read_documents
from bsnlp_ner.formats.header import parse_header
from bsnlp_ner.language import shipped_languages

LANGUAGES = shipped_languages()
EXAMPLES = Path(__file__).parents[2] / "examples"
TASK = "007\ncz\n2017-01-20\nhttp://example.org/a\nTrump v Plzni\nPřijel včera.\n"


def read(source, **options):
    items = list(read_documents(source, languages=LANGUAGES, **options))
    assert len(items) == count_files(source, skip=options.get("skip"))
    return items


def put(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


def one(folder, content, name="a.txt", **options):
    [item] = read(put(folder, {name: content}) / name, **options)
    return item


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_task_document_keeps_its_text_from_the_title_on(tmp_path, end, encoding):
    assert one(tmp_path, TASK.replace("\n", end).encode(encoding), lang="pl") == Document(
        id="007",
        lang="cs",
        date="2017-01-20",
        url="http://example.org/a",
        title="Trump v Plzni",
        text=f"Trump v Plzni{end}Přijel včera.{end}",
        path="a.txt",
    )


@pytest.mark.parametrize(
    "lines",
    [
        "007|UA||||Текст",
        "doc|pl-PL|||Tytuł|Tekst",
        "ryanair wiki|pl|1970-01-01||Tytuł",
        "7 |\u200bpl\u00a0|4 stycznia 2021|www.example.org|Tytuł",
        "7|Polish|null|-|Tytuł",
        "7|pl|2021-01-04|http://example.org",
        "7|de|||Titel",
        "7||2021-01-04|http://example.org|Tytuł",
        "7|pl||javascript:alert(1)|Tytuł",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_header_is_not_taken_for_text(lines, end):
    assert parse_header(lines.replace("|", end), LANGUAGES)


@pytest.mark.parametrize(
    "lines",
    [
        "Sejm przyjął ustawę|PAP|2021-01-04||Tekst",
        "Sejm przyjął ustawę|PAP|2021-01-04|https://example.org|Tekst",
        "Sejm przyjął ustawę||2021-01-04|https://example.org|Tekst",
        "Brexit||2021-01-04||Tekst",
        "Země|UK|Francie|Polsko|Česko",
        "Kam se letos jezdí nejvíc|UK|||Text",
        "cs|pl|ru|sk|sl|uk",
        "Kapitola|Les|||Text",
        "1|pl|2021|Ten wiersz jest już tekstem.|Ten też.",
    ],
)
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_text_is_not_taken_for_a_header(lines, end):
    assert parse_header(lines.replace("|", end), LANGUAGES) is None


@given(st.lists(st.text(max_size=12) | st.sampled_from(["7", "pl", "", "2020"]), max_size=7))
def test_a_header_ends_where_its_title_starts(lines):
    text = "\n".join(lines)
    if header := parse_header(text, LANGUAGES):
        assert text.startswith(header.title, header.start)


def test_real_headers_are_found_and_real_plain_texts_have_none(shared):
    for raw in [*shared.glob("data/bsnlp20*/raw"), shared / "data/slavicner/raw"]:
        for document in read(raw):
            assert document.lang == document.path.split("/")[1]
            assert bool(document.title) == (raw.parent.name != "slavicner"), document.path


def test_language_comes_from_header_then_option_then_folder_then_text(tmp_path):
    polish = (EXAMPLES / "pl/story.txt").read_bytes()
    put(tmp_path, {"UA/a.txt": TASK, "UA/b/c.TXT": polish, "hr-news/d.txt": polish})
    assert [document.lang for document in read(tmp_path)] == ["cs", "uk", "pl"]
    assert [document.lang for document in read(tmp_path, lang="sk-SK")] == ["cs", "sk", "sk"]
    assert read(tmp_path / "UA")[1].lang == "uk"


@pytest.mark.parametrize("code", LANGUAGES)
def test_examples_are_detected(code):
    text = (EXAMPLES / code / "story.txt").read_text("utf-8")
    for form in (text, text * 50, text.upper(), unicodedata.normalize("NFD", text)):
        assert detect_language(form, LANGUAGES, "a") == code


@pytest.mark.parametrize(
    ("code", "text"),
    [
        ("hr", "Predsjednik je danas u Sarajevu."),
        ("hr", "Trumpov savjetnik stigao u Beograd"),
        ("ru", "Меркель приехала в Москву."),
    ],
)
def test_short_text_is_not_refused_as_a_sister_language(code, text):
    assert detect_language(text, LANGUAGES, "a") == code


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("The president arrived in Warsaw on Monday for talks.", "looks like 'en'"),
        ("Прэзідэнт сёння ў Мінску заявіў, што наведае Варшаву.", "looks like 'be'"),
        (TASK.replace("cz", "de"), "no model for the language 'de'"),
        (TASK.encode("cp1250"), "--encoding windows-1250"),
        ("Москва".encode("cp1251"), "windows-1251"),
        ("Praha".encode("utf-16-le"), "UTF-16 without a byte-order mark"),
        (b"%PDF-1.7 and ASCII", "a PDF file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Word"),
        (b"{\\rtf1 Praha}", "RTF"),
        (b"\x7fELF\0\0", "binary"),
    ],
)
def test_unusable_file_gets_a_line_and_the_rest_go_on(tmp_path, content, cause):
    error, document = read(put(tmp_path, {"a.txt": content, "b.txt": TASK}))
    assert isinstance(error, InputError)
    assert "a.txt: " in str(error) and cause in str(error)
    assert document.id == "007"


@pytest.mark.parametrize("encoding", ["windows-1250", "cp852", "UTF-16LE"])
def test_named_encoding(tmp_path, encoding):
    assert one(tmp_path, TASK.encode(encoding), encoding=encoding).text.endswith("Přijel včera.\n")


def test_utf8_is_not_garbled_by_a_named_code_page(tmp_path):
    assert "UTF-8 text, not cp1251" in str(one(tmp_path, "Киев", encoding="cp1251"))


@pytest.mark.parametrize("options", [{"encoding": "ansi!"}, {"encoding": "hex"}, {"lang": "de"}])
def test_wrong_option_is_raised_at_once(tmp_path, options):
    with pytest.raises(InputError):
        read_documents(put(tmp_path, {"a.txt": TASK}), languages=LANGUAGES, **options)


def test_empty_file_is_an_empty_document(tmp_path):
    document = one(tmp_path, "", "nic tu.není.TXT")
    assert (document.id, document.text) == ("nic tu.není", "")
    assert document.lang in LANGUAGES


def test_file_over_the_limit_is_refused(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "limit of 64 MB" in str(read(tmp_path)[0])


def test_litter_and_the_output_are_passed_over(tmp_path):
    litter = [".DS_Store", "._a.txt", ".git/x", "Thumbs.db", "__MACOSX/a", "~$a.docx", "a.txt~"]
    put(tmp_path, dict.fromkeys([*litter, "out/x.txt", "a.txt", "text.out"], TASK))
    put(tmp_path, {"a.txt.out": "007\nPlzni\tPlzeň\tLOC\t1\n", "b.txt.out": "8\n"})
    os.mkfifo(tmp_path / "pipe")
    assert [it.path for it in read(tmp_path, skip=tmp_path / "out")] == ["a.txt", "text.out"]


def test_links_are_followed_once(tmp_path):
    source = put(tmp_path, {"in/z/a.txt": TASK, "other/b.txt": TASK}) / "in"
    links = {"in/z/loop": "in", "in/latest": "in/z", "in/more": "other", "other/self": "other"}
    for name, target in {**links, "in/up": ".", "in/zz": "in/zz"}.items():
        (tmp_path / name).symlink_to(tmp_path / target)
    *documents, error = read(source)
    assert [document.path for document in documents] == ["more/b.txt", "z/a.txt"]
    assert "leads to no file" in str(error)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_odd_file_names_give_clean_ids_and_messages(tmp_path):
    put(tmp_path, {os.fsdecode(b"\xe8\tx.txt"): "Praha", "\x1b[2J\n.txt": b"\xff"})
    error, document = read(tmp_path, lang="cs")
    assert str(error).isprintable()
    assert document.id == "\\xe8 x"


def test_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("Łódź\r\n".encode()), "ascii"))
    assert read("-", lang="pl") == [Document(text="Łódź\r\n", lang="pl", id="stdin", path="stdin")]


def test_column_file_keeps_its_tokens_only_when_asked(tmp_path):
    columns = "Jan B-PER\nmieszka O\nw O\nŁodzi B-LOC\n\n"
    assert one(tmp_path, columns, lang="pl").text == columns
    document = one(tmp_path, columns, lang="pl", columns=True)
    assert (document.text.strip(), document.columns) == ("Jan mieszka w Łodzi", columns)
