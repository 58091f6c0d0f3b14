"""The size and depth limits, tested in a process with little memory and CPU time."""

import os
import resource
import subprocess
import sys
import zipfile

import pytest

from tests.reading import samples
from tests.reading.damage import word_file, workbook

MEGABYTE = 2**20
CAPS = {resource.RLIMIT_AS: 768 * MEGABYTE, resource.RLIMIT_CPU: 30}
# One process reads every file, since starting it takes longer than the refusals do.
READER = """
import sys
from pathlib import Path
from mtassay import InputError
from mtassay.reading.articles.files import read_article
from mtassay.reading.options import ImportOptions
from mtassay.reading.importing.importer import import_corpus, open_file

for path in map(Path, sys.argv[1:]):
    try:
        if path.name.startswith("article"):
            print(len(read_article(path)), "paragraphs", flush=True)
        else:
            options = ImportOptions("en", "sk")
            done = import_corpus([open_file(path, options)], path.parent, options, None, False)
            print(done.segments, "segments", flush=True)
    except InputError as error:
        print(error, flush=True)
"""


def sized(megabytes):
    """A file with nothing but a size, which takes no room."""
    return lambda path: (path.touch(), os.truncate(path, megabytes * MEGABYTE + 1))


def unpacking_to(size):
    def write(path):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("_rels/.rels", "<Relationships/>")
            archive.infolist()[0].file_size = size

    return write


def word(body):
    return word_file(f'<w:document xmlns:w="w">{body}</w:document>')


def nested(tag, depth, inside):
    return f"<{tag}>" * depth + inside + f"</{tag}>" * depth


def long_table(systems):
    return "source,system,text\n" + "".join(f"One,e{n},Raz\n" for n in range(systems))


def far_cell(address):
    cells = f"<c r='A1'><v>1</v></c><c r='{address}'><v>1</v></c>"
    return workbook(f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>")


def unit_of_segments(count):
    marks = "".join(f'<mrk mtype="seg" mid="{n}">a</mrk>' for n in range(count))
    proposal = '<alt-trans mid="{}" origin="mt"><target>b</target></alt-trans>'
    parts = f"<seg-source>{marks}</seg-source>{''.join(map(proposal.format, range(count)))}"
    return samples.xliff(f"<trans-unit>{parts}</trans-unit>")


UNIT = "<trans-unit><source>One</source><target>Raz</target></trans-unit>"
SENTENCES = "has over 500,000 sentences"
CASES = {
    "large.csv": (sized(512), "over the limit of 512 MB"),
    "large.tmx": (sized(2048), "over the limit of 2,048 MB"),
    "article-large.txt": (sized(128), "over the limit of 128 MB"),
    "lines.txt": (lambda path: path.write_text("\n" * 20_000_001), "over 20,000,000 lines"),
    "unpacked.xlsx": (unpacking_to(1024 * MEGABYTE + 1), "unpacks to over the limit of 1,024 MB"),
    "understated.xlsx": (unpacking_to(1), "Bad CRC"),
    "article-unpacked.docx": (unpacking_to(256 * MEGABYTE + 1), "to over the limit of 256 MB"),
    "far.xlsx": (far_cell("CV1000000"), "spans over 20,000,000 cells"),
    "wide.csv": ("source" + ",a" * 1000 + "\nOne", "over 1,000 columns"),
    "wide.jsonl": (f'{{"{"k" * 50_000}": {[1] * 50_000}}}', "over 1,000 different keys"),
    "engines.csv": (long_table(1001), "over 1,000 systems"),
    "deep.xlf": (samples.xliff(nested("group", 2048, UNIT)), "nested over 2,048 deep"),
    "article-deep.html": (nested("div", 2049, "One"), "nested over 2,048 deep"),
    "article-deep.docx": (word(nested("w:sdt", 257, "")), "nested over 256 deep"),
    "article-deep.md": ("> " * 100 + "One\n\nTwo", "nested over 98 deep"),
    "article-long.txt": ("Ab. " * 500_001 + "End", SENTENCES),
    "article-long.md": ("好。" * 500_001, SENTENCES),
    "article-long.html": ("<p>a" * 500_001, SENTENCES),
    "article-long.docx": (word("<w:p/>" * 500_001), SENTENCES),
    # These are within the limits, and take minutes where a parser goes over anything repeatedly.
    "article-tables.html": ("<table><tr><td>" * 600 + "<p>a</p>" * 5000, "5000 paragraphs"),
    "article-lists.html": ("<ul><li>" * 1000 + '<a href="a">a</a> text ' * 5000, "1 paragraphs"),
    "article-within.docx": (word(nested("w:p", 250, "<w:r><w:t>a</w:t></w:r>")), "1 paragraphs"),
    "groups.xlf": (samples.xliff(nested("group", 2000, nested("g", 2, UNIT) * 5000)), "5000 seg"),
    "segments.xlf": (unit_of_segments(10_000), "10000 segments"),
    "date.csv": (f"source,text,editor,date\nOne,Raz,eva,{'1.' * 10**6}", "not a complete date"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("capped")
    for name, (content, _) in CASES.items():
        if callable(content):
            content(folder / name)
        else:
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)

    def set_caps():
        for kind, cap in CAPS.items():
            resource.setrlimit(kind, (cap, cap))

    command = [sys.executable, "-c", READER, *(folder / name for name in CASES)]
    result = subprocess.run(command, capture_output=True, text=True, preexec_fn=set_caps)
    lines = result.stdout.splitlines()
    return dict(zip(CASES, lines + [result.stderr] * len(CASES), strict=False))


@pytest.mark.parametrize("name", CASES)
def test_limit(answers, name):
    assert CASES[name][1] in answers[name]
