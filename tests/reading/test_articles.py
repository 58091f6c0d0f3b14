import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mtassay.core.errors import InputError
from mtassay.reading.articles.files import read_article
from mtassay.text.sentences import split

PARAGRAPHS = [
    "Ferry delayed",
    "The well-known ferry left the port at dawn with two hundred passengers on board. Captain "
    "Novak expected a calm crossing, but a storm from Iceland reached the Channel before noon.",
    "Nobody was hurt, the company said in a statement that it sent to the press on Monday.",
]


@pytest.fixture
def read(tmp_path):
    def run(name, content, language="en"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_article(path, language)

    return run


@pytest.mark.parametrize("width", [20, 35, 50, 72, 80, 120])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapped_lines_are_mended(read, width, newline):
    text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in PARAGRAPHS)
    assert read("a.txt", text.replace("\n", newline)) == PARAGRAPHS


def test_a_heading_right_above_wrapped_text_stays_apart(read):
    assert read("a.txt", f"{PARAGRAPHS[0]}\n{textwrap.fill(PARAGRAPHS[1], 60)}") == PARAGRAPHS[:2]


@pytest.mark.parametrize(
    "lines",
    [
        PARAGRAPHS,
        ["A storm hits the Channel ferry", "Nobody was hurt."],
        ["Buy:", "- milk", "- tea"],
        ["Open the file", "Save the file", "Close the window", "Print the page"],
    ],
)
def test_lines_that_were_not_wrapped_are_paragraphs(read, lines):
    assert read("a.txt", "\n".join(lines)) == lines


def test_wrapped_chinese_gains_no_blanks(read):
    text = (
        "渡轮在黎明时分离开港口，船上有两百名乘客。船长预计航程平静，但风暴在中午之前到达了海峡。"
    )
    assert read("a.txt", textwrap.fill(text, 15), "zh") == [text]


def test_a_page_loses_all_but_its_running_text(read):
    page = f"""<!DOCTYPE html><html><head><title>News</title><style>p {{}}</style></head>
    <body class="with-sidebar"><header><a href="/">Home</a></header><nav>Sport</nav>
    <div id="cookie-banner">We use cookies.</div><ul><li><a href="/a">World</a></li></ul>
    <h1>Ferry <em>delayed</em></h1><article><script>track()</script><!-- note -->
    <p>{textwrap.fill(PARAGRAPHS[1], 40, break_on_hyphens=False)}<sup><a href="#1">[1]</a></sup>
    <figure><img src="x" alt="A ship"><figcaption>A ship</figcaption></figure>
    <table><tr><td>Dover</td><td>6:00</td></tr></table><p hidden>Secret</p>
    <p>Nobody was <a href="/x">hurt</a>, the company &amp; Novak said.</p>
    <ul><li>One item<li>Another</ul></article><aside>Read more</aside><footer>©</footer>"""
    assert read("a.HTML", page) == [
        *PARAGRAPHS[:2],
        *("Nobody was hurt, the company & Novak said.", "One item", "Another"),
    ]


def test_a_title_in_an_id_does_not_make_furniture(read):
    page = f"""<body class="no-sidebar">{PARAGRAPHS[1]}
    <section id="related-work"><h2><span id="Social_media">Social media</span></h2></section>"""
    assert read("a.html", page) == [PARAGRAPHS[1], "Social media"]


@pytest.mark.parametrize(
    ("part", "texts"),
    [
        ('<p>It rose to <span class="share-price">$12</span>.', ["It rose to $12."]),
        ('<p>Press <button>Save</button> in <b class="menu">File</b>.', ["Press Save in File."]),
        ('<p><a class="share" href="/">Share</a> <button>Like</button>', []),
        ('<p>See <a href="/">it<span class="sr-only"> (new tab)</span></a>.', ["See it."]),
        ('<div class="section" id="related-work">Others did.</div>', ["Others did."]),
        ('<div class="post tag-social category-cookies">Bake them.</div>', ["Bake them."]),
        ('<div><a href="/">Home</a> | <a href="/n">News</a></div>', []),
        ('<a class="skip-link" href="#main">Skip to content</a>', []),
        (f"<table><tr><th>Fact<tr><td><p>{PARAGRAPHS[1] * 2}</table>", []),
    ],
)
def test_furniture_is_told_from_text(read, part, texts):
    assert read("a.html", f"<p>{PARAGRAPHS[1]}</p>{part}") == [PARAGRAPHS[1], *texts]


@pytest.mark.parametrize(
    ("part", "texts"),
    [
        ("Add a <script> tag to List<String>.", ["Add a <script> tag to List<String>."]),
        ("Say <b>no</b>.<script>track()</script>", ["Say no."]),
        ("\n---\n# Draft\ntitle: x\n---", []),
        ("[TOC]\n\n## Ferry {#ferry}\n\n$$\nx = 1\n$$\n\n{{< figure >}}", ["Ferry"]),
        ("> [!NOTE]\n> Take care.\n\n::: tip\nRest.\n:::", ["Take care.", "Rest."]),
        ("!!! note\n    Take care.\n\n- [x] Rest", ["Take care.", "Rest"]),
    ],
)
def test_markdowns_dialects(read, part, texts):
    assert read("a.md", f"{part}\n\nThe end.\n") == [*texts, "The end."]


def test_a_page_laid_out_as_a_table_keeps_its_text(read):
    assert read("a.htm", f"<table><tr><td><p>{PARAGRAPHS[1]}</td></tr></table>") == [PARAGRAPHS[1]]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [("iso-8859-2", "iso-8859-2"), ("iso-8859-2", "utf-8"), ("utf-8", "cp1250"), ("odd", "utf-8")],
)
def test_a_pages_encoding(read, declared, actual):
    page = f'<meta charset="{declared}"><p>Loď šťastne priplávala.</p>'
    assert read("a.html", page.encode(actual), "sk") == ["Loď šťastne priplávala."]


def test_markdown(read):
    text = (
        "---\ntitle: x\n---\n# Ferry *delayed*\n\n![A ship](ship.png)\n\nNobody was\n"
        "[hurt](http://example.org).[^1]\n\n```\ncode()\n```\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
        "- One item\n- Another\n\n[^1]: A note.\n"
    )
    assert read("a.md", text) == ["Ferry delayed", "Nobody was hurt.", "One item", "Another"]


def test_word_reads_as_with_its_changes_accepted(tmp_path):
    document = docx.Document()
    document.sections[0].header.add_paragraph("Page header")
    document.add_heading(PARAGRAPHS[0])
    document.add_table(1, 1).cell(0, 0).text = "Dover"
    document.add_paragraph("Table 1", style="Caption")
    paragraph = document.add_paragraph("Nobody ")
    paragraph.add_run("hidden").font.hidden = True
    for change in (
        "<w:del {}><w:r><w:delText>died</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>was</w:t><w:tab/><w:t>hurt.</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    document.save(tmp_path / "a.docx")
    assert read_article(tmp_path / "a.docx") == [PARAGRAPHS[0], "Nobody was hurt."]


def test_lines_that_were_pasted_into_word_are_mended(tmp_path):
    document = docx.Document()
    items = ["the ferry that left the port at dawn with them all", "the storm from Iceland"]
    for line in textwrap.wrap(PARAGRAPHS[2] * 2, 55):
        document.add_paragraph(line)
    for item in items:
        document.add_paragraph(item, style="List Bullet")
    document.save(tmp_path / "a.docx")
    assert read_article(tmp_path / "a.docx") == [PARAGRAPHS[2] * 2, *items]


def test_rtf_is_not_taken_for_plain_text(read):
    with pytest.raises(InputError, match="save it as"):
        read("a.rtf", r"{\rtf1 Nobody was hurt.}")


def test_a_word_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("mtassay.reading.articles.docx.MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", " " * 2**21)
    with pytest.raises(InputError, match="unpacks to over the limit of 1 MB"):
        read_article(tmp_path / "a.docx")


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Dr. J. Smith paid $3.50.", '"Stop.', 'Now!" he said.', "Why?", "(Nobody knew.)"]),
        ("de", ["Im 20. Jahrhundert kam er z. B. oft.", "„Gut.“", "Das war 1990.", "Ende"]),
        ("sk", ["Prišiel 5. mája aj J. Novák.", "Odišiel."]),
        ("fr", ["Il dit : « Partez. »", "Pourquoi ?", "M. Dupont sourit."]),
        ("el", ["Τι κάνεις;", "Καλά."]),
        ("ar", ["كيف حالك؟", "أنا بخير.", "شكرا"]),
        ("hi", ["यह है।", "वह है।"]),
        ("zh", ["他说：“船开了。”", "你好吗？", "很好！"]),
        ("ja", ["船が出た。", "「本当？」と聞いた。"]),
    ],
)
def test_sentences(language, sentences):
    paragraph = ("" if language in ("zh", "ja") else " ").join(sentences)
    text = split([paragraph], language)
    assert [sentence.strip() for sentence in text.sentences] == sentences
    assert text.joined(range(len(text))) == paragraph


def test_a_very_long_paragraph_is_split_like_short_ones():
    sentences = ["Dr. Li paid 3.50 for it. ", "Mrs. Novak did not. "] * 500
    assert split(["".join(sentences).strip()], "en").sentences == sentences
