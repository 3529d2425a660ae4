"""What the shipped models find. Names are marked as [text TYPE]."""

import json
import re
import textwrap
import unicodedata

import pytest

from bsnlp_ner.document import clean


def marked(document):
    text = document.text
    for mention in reversed(document.mentions):
        text = f"{text[: mention.start]}[{mention.text} {mention.type}]{text[mention.end :]}"
    return text


@pytest.mark.parametrize(
    ("lang", "expected"),
    [
        ("pl", "Minister [Marek Zawistowski PER] pojechał wczoraj do [Lizbony LOC]."),
        ("pl", "O dotacji zdecyduje [Narodowy Fundusz Zdrowia ORG]."),
        ("cs", "Podle [Ludwiga van Beethovena PER] se jmenuje ulice."),
        ("sk", "Rokovanie s [Európskou centrálnou bankou ORG] sa skončilo."),
        ("hr", "Gradonačelnik [Splita LOC] primio je [Ivanu Barišić PER]."),
        ("sl", "Ministrica [Maja Zupančič PER] je obiskala [Portugalsko LOC]."),
        ("bg", "Премиерът пристигна в [Пловдив LOC] заедно с [Мария Стоянова PER]."),
        ("uk", "Про це повідомила компанія [Siemens ORG] у [Харкові LOC]."),
        ("ru", "Так считают американский сенатор и демократы."),
        ("ru", "ПРЕЗИДЕНТ [ФРАНЦИИ LOC] ПРИЛЕТЕЛ В [БЕРЛИН LOC]"),
        ("ru", "Он вернулся в [Мoскву LOC] вечером."),  # with a Latin o
        ("ru", "Письмо подписал [А. С. Воронцов PER]."),
        ("ru", "Справку выдали [Сомовой Вере Петровне PER]."),
    ],
)
def test_a_sentence(pipeline, lang, expected):
    text = re.sub(r"\[| [A-Z]+\]", "", expected)
    assert marked(pipeline(text, lang=lang)) == expected


def test_the_shared_cases(pipeline, shared):
    lines = (shared / "cases/names.jsonl").read_text("utf-8").splitlines()
    cases = [case for case in map(json.loads, lines) if not case.get("optional")]
    found = [pipeline(case["text"], lang=case["lang"]).mentions for case in cases]
    assert [[[m.text, m.base, m.type] for m in each] for each in found] == [
        case["expect"] for case in cases
    ]


UNTIDY = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "decomposed": lambda text: unicodedata.normalize("NFD", text),
    "soft hyphens": lambda text: re.sub(r"(\w{3})(?=\w\w)", "\\1\u00ad", text),
    "zero width": lambda text: text.replace(" ", "\u200b "),
    "no-break spaces": lambda text: text.replace(" ", "\u00a0"),
    "wrapped": lambda text: "\n".join(textwrap.fill(line, 43) for line in text.split("\n")),
}


@pytest.mark.parametrize("kind", UNTIDY)
def test_untidy_text_gives_the_names_of_the_clean_text(pipeline, examples, kind):
    for document in pipeline.read(examples):
        texts = document.text, UNTIDY[kind](document.text)
        tidy, untidy = (
            [(clean(m.text), m.base, m.type, m.entity) for m in pipeline(t, document.lang).mentions]
            for t in texts
        )
        assert untidy == tidy != []
