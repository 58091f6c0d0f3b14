import pytest

from mtassay import InputError
from mtassay.reading.articles.files import read_article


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


def test_a_headline_before_text_with_a_control_character(file):
    page = "<h1>Ferry</h1><main>\fIt left at dawn.</main>"
    assert read_article(file("a.html", page)) == ["Ferry", "It left at dawn."]


def test_a_page_that_is_all_comment(file):
    with pytest.raises(InputError, match="no running text"):
        read_article(file("a.html", "<!-- Ferry"))
