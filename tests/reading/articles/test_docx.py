import textwrap
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from mtassay import InputError
from mtassay.reading.articles.files import read_article
from tests.reading.damage import file_bytes
from tests.reading.samples import PARAGRAPHS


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


def test_lines_that_were_pasted_into_word_are_joined(tmp_path):
    document = docx.Document()
    items = ["the ferry that left the port at dawn with them all", "the storm from Iceland"]
    for line in textwrap.wrap(PARAGRAPHS[2] * 2, 55):
        document.add_paragraph(line)
    for item in items:
        document.add_paragraph(item, style="List Bullet")
    document.save(tmp_path / "a.docx")
    assert read_article(tmp_path / "a.docx") == [PARAGRAPHS[2] * 2, *items]


def test_a_word_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("mtassay.reading.articles.docx.MAX_UNPACKED_BYTES", 2**20)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("_rels/.rels", " " * 2**21)
    with pytest.raises(InputError, match="unpacks to over the limit of 1 MB"):
        read_article(tmp_path / "a.docx")


def test_a_paragraph_within_another_is_read_once(file):
    document = '<d xmlns="w"><p><p><r><t>Ferry</t></r></p></p></d>'
    assert read_article(file("a.docx", file_bytes("a.docx", document))) == ["Ferry"]
