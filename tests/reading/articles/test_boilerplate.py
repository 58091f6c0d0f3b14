import textwrap

import pytest

from tests.reading.samples import PARAGRAPHS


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


def test_a_title_in_an_id_does_not_make_boilerplate(read):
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
def test_boilerplate_is_separated_from_text(read, part, texts):
    assert read("a.html", f"<p>{PARAGRAPHS[1]}</p>{part}") == [PARAGRAPHS[1], *texts]


def test_a_page_laid_out_as_a_table_keeps_its_text(read):
    assert read("a.htm", f"<table><tr><td><p>{PARAGRAPHS[1]}</td></tr></table>") == [PARAGRAPHS[1]]
