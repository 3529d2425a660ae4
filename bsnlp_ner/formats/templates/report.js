// bsnlp-ner report
"use strict";

const STEP = 200; // rows drawn at a time: thousands would make each keystroke slow
const byId = (id) => document.getElementById(id);
const number = (value) => value.toLocaleString("en");

// `lodz` finds `Łódź`. The stroke of ł and đ is no accent to Unicode.
const fold = (text) =>
  text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replace(/ł/g, "l").replace(/đ/g, "d");

// Strings go in as text nodes, never as markup.
function element(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const cell = (kind, ...children) => element("td", kind ? { class: kind } : {}, ...children);

function entityItem([page, name, id, types, languages, spellings]) {
  const count = (lang, column) =>
    lang ? languages[lang][column] : Object.values(languages).reduce((n, it) => n + it[column], 0);
  return {
    words: fold([id, ...spellings].join("\n")),
    types,
    languages: Object.keys(languages),
    rank: (lang) => count(lang, 0),
    cells: (lang) => [
      cell("", element("a", { href: `entities/${page}` }, lang ? languages[lang][2] : name)),
      cell("codes", ...types.flatMap((it) => [element("span", { class: "type", "data-type": it }, it), " "])),
      cell("quiet", id),
      cell("codes", Object.keys(languages).join(" ")),
      cell("number", number(count(lang, 0))),
      cell("number", number(count(lang, 1))),
    ],
  };
}

function documentItem([page, title, path, lang, mentions]) {
  return {
    words: fold(`${title}\n${path}`),
    languages: [lang],
    rank: () => 0,
    cells: () => [
      cell("", element("a", { href: `documents/${page}`, lang }, title)),
      cell("quiet", path),
      cell("", lang),
      cell("number", number(mentions)),
    ],
  };
}

function startList(table) {
  const items = JSON.parse(byId("rows").textContent).map(
    table.id === "entities" ? entityItem : documentItem,
  );
  const [search, type, language, more] = ["search", "type", "language", "more"].map(byId);
  const body = table.tBodies[0];
  let found = [];

  function draw() {
    const next = found.slice(body.rows.length, body.rows.length + STEP);
    body.append(...next.map((item) => element("tr", {}, ...item.cells(language.value))));
    more.hidden = body.rows.length === found.length;
    byId("status").textContent = found.length
      ? `Showing ${number(body.rows.length)} of ${number(found.length)}`
      : "Nothing matches";
  }

  function filter() {
    const words = fold(search.value).split(/\s+/);
    const lang = language.value;
    found = items.filter(
      (item) =>
        (!type?.value || item.types.includes(type.value)) &&
        (!lang || item.languages.includes(lang)) &&
        words.every((word) => item.words.includes(word)),
    );
    if (lang) found.sort((a, b) => b.rank(lang) - a.rank(lang));
    body.replaceChildren();
    draw();
  }

  search.form.addEventListener("input", filter);
  search.form.addEventListener("submit", (event) => {
    event.preventDefault();
    body.querySelector("a")?.focus();
  });
  more.addEventListener("click", () => {
    const first = body.rows.length;
    draw();
    body.rows[first].querySelector("a").focus();
  });
  addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.select();
      search.focus();
    }
  });
  // Going back restores the fields, after the script has run and with no input event.
  addEventListener("pageshow", (event) => event.persisted || setTimeout(filter));
  filter();
}

// A document opened from an entity's page shows where that entity is.
function showChosen() {
  const links = [...document.querySelectorAll("article a")].filter(
    (link) => link.getAttribute("href") === `../entities/${location.hash.slice(1)}.html`,
  );
  for (const link of links) link.classList.add("chosen");
  links[0]?.focus();
}

if (byId("rows")) startList(document.querySelector("table"));
else showChosen();
