import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.errors import InputError
from bsnlp_ner.formats.jsonl import read_jsonl, render_jsonl


@given(text=st.text(min_size=1) | st.just("a\u2028b\x85c\r\0"))
def test_any_text_takes_one_line_and_comes_back(tmp_path_factory, text):
    mention = Mention(0, 1, text[0], text, "PER", "GPE-Poland", 0.5)
    document = Document(text=text, lang="pl", id="007", path="a/b.txt", mentions=(mention,))
    [line] = render_jsonl(document).splitlines()
    assert list(json.loads(line)) == ["id", "path", "lang", "text", "mentions"]
    path = tmp_path_factory.getbasetemp() / "a.jsonl"
    path.write_bytes(f"{line}\r\n\r\n{line}".encode("utf-16"))
    assert read_jsonl(path) == [document, document]


def test_added_mention_needs_only_its_place_and_type(tmp_path):
    path = tmp_path / "a.jsonl"
    path.write_text(
        '{"lang": "CZ", "text": "Jan spí", "mentions": [{"start": 0, "end": 3.0, "type": "PER"}]}',
        "utf-8",
    )
    mention = Mention(0, 3, "Jan", "", "PER")
    assert read_jsonl(path) == [Document(text="Jan spí", lang="cs", mentions=(mention,))]


@pytest.mark.parametrize(
    ("mention", "cause"),
    [
        ('{"start": 0, "end": 3, "type": "PER"},', "not valid JSON"),
        ('{"start": 0, "end": 3}', '"type" is missing'),
        ('{"start": "0", "end": 3, "type": "PER"}', '"start" must be a number'),
        ('{"start": 0, "end": 30, "type": "PER"}', "not within"),
        ('{"start": 0, "end": 3, "text": "Jan Hus", "type": "PER"}', "text has 'Jan'"),
        ('[0, 3, "PER"]', "expected an object"),
    ],
)
def test_fault_names_file_and_line(tmp_path, mention, cause):
    path = tmp_path / "a.jsonl"
    path.write_text(f'\n{{"text": "Jan Hus", "mentions": [{mention}]}}\n')
    with pytest.raises(InputError, match=rf"a\.jsonl: line 2: .*{cause}"):
        read_jsonl(path)
