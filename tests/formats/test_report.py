import html
import re
import shutil
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bsnlp_ner.document import Document, Mention
from bsnlp_ner.formats.html import highlight, open_report, render_page

MARKUP = "</script><img src=x onerror=alert(1)>\"'&amp;{{7*7}}<!--"


def document(path, lang, *names, **fields):
    text, mentions = "", []
    for form, *rest in names:
        mentions.append(Mention(len(text), len(text) + len(form), form, *rest))
        text += f"{form} i\n"
    return Document(text=text, lang=lang, id=path, path=path, mentions=tuple(mentions), **fields)


LODZ = ("Łodzi", "Łódź", "LOC", "L1")
DOCUMENTS = [
    document("pl.txt", "pl", LODZ, ("Jana", "Jan", "PER", "P1"), LODZ, url="https://example.org/"),
    document("ru.txt", "ru", ("Лодзи", "Лодзь", "LOC", "L1")),
    document(MARKUP, "cs", (MARKUP,) * 4, title=MARKUP, date=MARKUP, url="javascript:alert(1)"),
    document("sk.txt", "sk", *[(f"Z{n}", f"Z{n}", "ORG", f"O{n}") for n in range(250)]),
]


def report(folder, documents):
    with open_report(folder) as write:
        for item in documents:
            write(render_page(item))


@given(st.lists(st.text(min_size=1) | st.just("a\n" * 15_000), max_size=4))
def test_highlighted_text_is_the_text(forms):
    tagged = document("a", "pl", *[(form, form, form, form) for form in forms])
    body = highlight(tagged).partition("</style>\n")[2]
    assert body.count("<mark ") == len(forms)
    assert html.unescape(re.sub("<[^>]*>", "", body)) == tagged.text


def test_new_report_drops_old_pages_and_keeps_other_files(tmp_path):
    report(tmp_path, DOCUMENTS)
    (tmp_path / "documents/mine.html").write_text("mine")
    report(tmp_path, [replace(DOCUMENTS[0], mentions=())])
    assert len(list((tmp_path / "documents").iterdir())) == 2
    assert (tmp_path / "documents/mine.html").read_text() == "mine"
    assert not list((tmp_path / "entities").iterdir())


def test_person_is_listed_under_the_full_name(tmp_path):
    names = [(name, name, "PER", "1") for name in ("Hus", "Hus", "Jan Hus")]
    report(tmp_path, [document("a", "cs", *names)])
    [page] = (tmp_path / "entities").iterdir()
    assert "<h1>Jan Hus</h1>" in page.read_text("utf-8")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        pytest.skip("needs chromium on PATH")
    api = pytest.importorskip("playwright.sync_api")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report") / "мій звіт #1"
    report(folder, DOCUMENTS)
    return (folder / "index.html").as_uri()


@pytest.fixture
def page(browser, index):
    page = browser.new_page(offline=True)
    faults = []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda request: request.url.startswith("file:") or faults.append(request))
    page.goto(index)
    yield page
    page.close()
    assert not faults


def names(page):
    return page.locator("tbody a").all_inner_texts()


def test_entities_are_listed_by_frequency_searched_and_filtered(page):
    assert names(page)[0] == "Łódź" and len(names(page)) == 200
    page.click("#more")
    assert len(names(page)) == 253
    for query in ("lodz", "ЛОДЗИ", "l1"):
        page.fill("#search", query)
        assert names(page) == ["Łódź"]
    page.fill("#search", "")
    page.select_option("#language", "ru")
    assert names(page) == ["Лодзь"]
    page.select_option("#language", "pl")
    assert names(page) == ["Łódź", "Jan"]
    assert page.locator("tbody tr").first.locator(".number").all_inner_texts() == ["2", "1"]
    page.select_option("#type", "PER")
    assert names(page) == ["Jan"]


def test_keyboard_leads_from_search_to_a_mention_and_back(page):
    page.keyboard.press("/")
    page.keyboard.type("lodz\n")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert [" ".join(form.split()) for form in page.locator(".form").all_inner_texts()] == [
        "Łodzi ×2",
        "Лодзи ×1",
    ]
    for _ in range(3):
        page.keyboard.press("Tab")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    assert page.locator(".chosen").all_inner_texts() == ["Łodzi", "Łodzi"]
    label = page.eval_on_selector(":focus mark", "it => getComputedStyle(it, '::after').content")
    assert label == '"LOC · Łódź · L1"'
    page.go_back()
    page.go_back()
    page.wait_for_selector("#status:text('Showing 1 of 1')")


def test_markup_stays_text_on_every_page(page):
    page.select_option("#language", "cs")
    for link in ("tbody a", "tbody a", "nav a:text('Documents')", None):
        assert MARKUP in page.inner_text("main")
        assert not page.locator("img, a[href^=javascript]").count()
        if link:
            with page.expect_navigation():
                page.click(link)


def test_dark_mode(page):
    colours = "() => ['color', 'backgroundColor'].map(it => getComputedStyle(document.body)[it])"
    for scheme, sign in (("light", 1), ("dark", -1)):
        page.emulate_media(color_scheme=scheme)
        ink, paper = (int(re.search(r"\d+", colour)[0]) for colour in page.evaluate(colours))
        assert sign * (paper - ink) > 180
