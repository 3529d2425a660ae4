import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner import Document, InputError
from bsnlp_ner.evaluation import check_responses
from bsnlp_ner.formats.response import render_response

PARTS = ["Donald", "Trumpa", "Москве", "UE", "A.", " ", " ", "\n", "\t", "-", "„", "”", "(", "."]
PARTS += ["\u0301", "\u00ad", "\ufeff", "\u2028", "\x85", "\0", "İ", "ß", "😀"]
TEXTS = st.text() | st.lists(st.sampled_from(PARTS) | st.characters(codec="utf-8")).map("".join)


def test_one_text(pipeline):
    [mention] = pipeline("Polityka Unii Europejskiej się zmienia.", lang="pl").mentions
    assert mention[:5] == (9, 26, "Unii Europejskiej", "Unia Europejska", "ORG")
    assert 0.5 < mention.confidence <= 1


def test_the_edition_names_the_categories(pipeline):
    text = "Napisał o tym na Twitterze."
    assert [m.type for m in pipeline(text, lang="pl").mentions] == ["MISC"]
    assert [m.type for m in pipeline(text, lang="pl", edition="2021").mentions] == ["PRO"]


def test_a_language_is_detected_or_named_loosely(pipeline):
    assert pipeline("Президент України відвідав Варшаву й зустрівся з урядом.").lang == "uk"
    assert pipeline("Praha", lang="CZ").lang == "cs"
    with pytest.raises(InputError, match="no model for the language 'fi'"):
        pipeline("Helsinki", lang="fi")


def test_one_entity_has_one_id_in_all_eight_languages(pipeline, examples):
    documents = pipeline.run(pipeline.read(examples))
    everywhere = set.intersection(*({m.entity for m in d.mentions} for d in documents))
    assert len(documents) == 8
    assert everywhere >= {"PERViktorMarin", "ORGEuropeanCommission", "LOCWarsaw"}


def test_the_order_of_documents_does_not_matter(pipeline, examples):
    documents = list(pipeline.read(examples))
    assert pipeline.run(documents) == pipeline.run(documents[::-1])[::-1]


def test_nothing_in_nothing_out(pipeline):
    assert pipeline.run([]) == []
    assert [d.mentions for d in pipeline.run(["", " \n", "i"], lang="pl")] == [(), (), ()]


@given(
    texts=st.lists(TEXTS, min_size=1, max_size=3), lang=st.sampled_from(["pl", "ru", "hr", "bg"])
)
def test_any_text_gives_true_offsets_and_a_valid_response(pipeline, tmp_path_factory, texts, lang):
    folder = tmp_path_factory.mktemp("responses")
    given = [Document(text=t, lang=lang, id=str(at), path=str(at)) for at, t in enumerate(texts)]
    for document, before in zip(pipeline.run(given), given, strict=True):
        assert replace(document, mentions=()) == before
        end = 0
        for mention in document.mentions:
            assert end <= mention.start < mention.end
            assert document.text[mention.start : mention.end] == mention.text
            assert re.fullmatch("[A-Za-z0-9]+", mention.entity)
            end = mention.end
        (folder / f"{document.path}.out").write_bytes(render_response(document).encode())
    assert [f for f in check_responses(given, folder, "2017") if f.level == "error"] == []


def test_offsets_hold_across_the_pieces_of_a_long_document(pipeline):
    text = "Wczoraj byliśmy w Gdańsku. " * 20_000
    mentions = pipeline(text, lang="pl").mentions
    assert [m.start for m in mentions] == list(range(18, len(text), 27))


def test_a_phrase_without_a_type_gets_the_taggers(pipeline):
    name = "Europejskiego Funduszu Rozwoju Regionalnego"
    assert pipeline.normalize(name, lang="Polish") == "Europejski Fundusz Rozwoju Regionalnego"


def test_what_is_no_text_is_a_type_error(pipeline):
    with pytest.raises(TypeError, match="nan"):
        pipeline.run(["Jan Kos", float("nan")], lang="pl")
    with pytest.raises(TypeError, match="takes a list"):
        pipeline.normalize_all("Prahy", lang="cs")
