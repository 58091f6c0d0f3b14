import textwrap

import pytest

from tests.reading.samples import PARAGRAPHS


@pytest.mark.parametrize("width", [20, 35, 50, 72, 80, 120])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_hard_wrapped_lines_are_joined(read, width, newline):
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
