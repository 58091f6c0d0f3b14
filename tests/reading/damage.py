"""A valid sample for every parser, a reader that checks what it gives, and ways to damage it."""

import re
import zipfile
from copy import deepcopy
from functools import partial
from io import BytesIO

from lxml import etree

from mtassay.alignment.corpus import align_system, source_segments
from mtassay.alignment.io.dictionary import read_dictionary
from mtassay.alignment.settings import AlignmentSettings
from mtassay.project.settings import read_settings
from mtassay.reading import corpus_files
from mtassay.reading.articles.files import read_article
from mtassay.reading.discovery import discover_corpus
from mtassay.reading.importing.importer import import_corpus, open_file
from mtassay.reading.options import ImportOptions
from mtassay.text.sentences import split
from tests.reading import samples

ODD = [
    *("", " ", "\n", "\r", "\t", "\0", "\ufeff", "\u2028", "\u0301", "İ", "。", "ก "),
    *"\"',;|<>&#%\\/[]{}()*_`=.:@-",
    *("0", "-1", "²", "٣", "1e999", "nan", "9" * 30, "9" * 5000, "1,234", "31/02/2024"),
    *("&#0;", "&#13;", "&#xD800;", "\\ud800", "\\u0000", "\\377", "<!--", "<![CDATA[", "../"),
]
_OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_XML_ROOTS = ("<tmx", "<xliff", "<dataset", "<worksheet", "<w:document")
_PIECE = re.compile(r'<[^<>]*/>|"[^"\n]*"|\w+|.', re.DOTALL)


def damage(content, draw):
    """Replace, drop or repeat a few pieces. XML mostly stays well-formed."""
    if content.startswith(_XML_ROOTS) and draw.random() < 0.8:
        return _rearrange(etree.fromstring(content), draw)
    pieces = _PIECE.findall(content)
    for _ in range(draw.randint(1, 3)):
        position = draw.randrange(len(pieces))
        new = draw.choice(draw.choice([pieces, ODD]))
        if draw.random() < 0.2:
            new = "".join(pieces[position : position + draw.randint(1, 30)]) + pieces[position]
        pieces[position] = (
            f'"{new}"' if pieces[position].startswith('"') and '"' not in new else new
        )
    return "".join(pieces)


def _rearrange(root, draw):
    words = [*ODD, *(value for element in root.iter() for value in element.values())]
    for _ in range(draw.randint(1, 4)):
        element, other = draw.choices(list(root.iter()), k=2)
        word = draw.choice(words).replace("\0", "")
        match draw.randrange(6):
            case 0 if element is not root:
                element.getparent().remove(element)
            case 1:
                element.insert(draw.randint(0, len(element)), deepcopy(other))
            case 2:
                element.text = word
            case 3:
                element.tag = other.tag
            case 4 if element.keys():
                del element.attrib[draw.choice(element.keys())]
            case _:
                element.set(draw.choice(element.keys() or other.keys() or ["id"]), word)
    return etree.tostring(root, encoding=str)


def check_import(path):
    """What is imported can be read back whole."""
    options = ImportOptions("en", "sk")
    result = import_corpus([open_file(path, options)], path.parent, options, None, False)
    corpus = discover_corpus(result.folder, {})
    segments = corpus_files.read_segments(corpus.source, corpus.docs)
    assert len(segments) == result.segments
    for file, count in result.files.values():
        rows = corpus_files.read_translations(result.folder / file, segments, corpus.source)
        assert len(rows) == count


def check_article(path):
    """Splitting loses no letter."""
    paragraphs = read_article(path, "de")
    assert all(text and text == text.strip() and "\n" not in text for text in paragraphs)
    text = split(paragraphs, "de", eagerly=True)
    assert "".join("".join(text.sentences).split()) == "".join("".join(paragraphs).split())


def corpus_with(path, files):
    folder = path.parent / "c.en-sk"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    path.rename(folder / path.name)
    return discover_corpus(folder, {})


def check_judgements(read, path):
    files = dict.fromkeys(("source.txt", "engines/a.txt", "engines/b@1.txt"), "x\ny\n")
    corpus = corpus_with(path, files | {"docs.txt": "d\nd\n"})
    segments = corpus_files.read_segments(corpus.source, corpus.docs)
    rows = read(corpus.folder / path.name, segments, corpus.systems)
    assert set(rows["segment"]) <= {1, 2} and set(rows["system"]) <= {"a", "b@1"}


def check_translations(path):
    corpus = corpus_with(path, {"source.txt": "x\n" * 6, "engines/a.txt": "x\n" * 6})
    segments = corpus_files.read_segments(corpus.source, None)
    rows = corpus_files.read_translations(corpus.folder / path.name, segments, corpus.source)
    assert rows["segment"].is_unique and not rows["seconds"].lt(0).any()


def check_corrections(path):
    """Every sentence stays in exactly one link."""
    text = "One cat. Two dogs. Three hens. Four cows."
    corpus = corpus_with(path, {"source/storm.txt": text, "engines/a/storm.txt": text})
    segments = source_segments(corpus.source, "en")
    links = align_system(corpus, corpus.systems[0], segments, AlignmentSettings()).links
    for side in ("source_sentences", "target_sentences"):
        assert set(re.findall(r"\d+", ",".join(links[side]))) == set("1234")


def check_dictionary(path):
    assert all(map(all, read_dictionary(path, "sk", None)))


def zip_bytes(parts):
    saved = BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def _relation(kind, target):
    relation = f'<Relationship Id="r" Type="{_OFFICE}/{kind}" Target="{target}"/>'
    return f"<Relationships>{relation}</Relationships>"


def word_file(document):
    main = "word/document.xml"
    return zip_bytes({"_rels/.rels": _relation("officeDocument", main), main: document})


def workbook(sheet):
    book = f'<workbook xmlns:r="{_OFFICE}"><sheets><sheet name="A" r:id="r"/></sheets></workbook>'
    return zip_bytes(
        {
            "_rels/.rels": _relation("officeDocument", "xl/workbook.xml"),
            "xl/workbook.xml": book,
            "xl/_rels/workbook.xml.rels": _relation("worksheet", "worksheets/a.xml"),
            "xl/worksheets/a.xml": sheet,
        }
    )


def file_bytes(name, content):
    pack = {"a.docx": word_file, "a.xlsx": workbook}.get(name, str.encode)
    return pack(content)


# Each file's name, with its content and its reader.
FILES = {
    "a.tmx": (samples.pairs(one="Raz<ph>x</ph>", two="<hi>Dva</hi>"), check_import),
    "a.xlf": (samples.SEGMENTED, check_import),
    "b.xlf": (samples.XLIFF_2, check_import),
    "a.mxliff": (samples.PHRASE, check_import),
    "a.mqxliff": (samples.MEMOQ, check_import),
    "a.sdlxliff": (samples.trados(("Cat", "Mačka", 'origin="mt">')), check_import),
    "a.po": (samples.PO, check_import),
    "a.xml": (samples.WMT_XML, check_import),
    "a.sgm": (samples.SGML_SOURCE + samples.SGML_OUTPUT, check_import),
    "wide.csv": (samples.WIDE, check_import),
    "long.csv": (samples.LONG, check_import),
    "a.tsv": (samples.LONG.replace(",", "\t").replace("Raz", '"Raz"'), check_import),
    "a.jsonl": (
        '{"id": 1, "source": "One", "ref": ["Raz", "X"], "seconds": 2}\n' * 2,
        check_import,
    ),
    "a.xlsx": (samples.SHEET, check_import),
    "a.html": (samples.PAGE, check_article),
    "a.md": (samples.MARKDOWN, check_article),
    "a.docx": (samples.WORD, check_article),
    "a.txt": (samples.WRAPPED, check_article),
    "a.dic": ("mačka @ cat\n\nveľký pes @ big dog\n", check_dictionary),
    "links.csv": (samples.LINKS, check_corrections),
    "timed.csv": (samples.TIMED, check_translations),
    "judgements.csv": (samples.JUDGEMENTS, partial(check_judgements, corpus_files.read_judgements)),
    "errors.csv": (samples.ERRORS, partial(check_judgements, corpus_files.read_errors)),
    "mtassay.toml": (samples.SETTINGS, lambda path: read_settings(path.parent, ["sk"])),
}
