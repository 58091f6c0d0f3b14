import polib
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from mtassay.reading.formats.detection import (
    read_contents,
)
from tests.reading import samples

MESSAGES = st.text('ať "\\\n\t#', min_size=1, max_size=120).map(str.strip).filter(bool)


def test_po(file, imported):
    corpus = imported(file("app.po", samples.PO, "cp1250"))
    assert (corpus.folder.name, corpus.sources) == ("app.en-sk_SK", ['Say "no"', "file", "files"])
    assert corpus == {"references/ref.csv": {1: "Povedz\nnie", 2: "súbor", 3: "súbory"}}


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=50)
@given(st.dictionaries(MESSAGES, MESSAGES, min_size=1, max_size=4))
def test_po_as_polib_writes_it(file, messages):
    catalogue = polib.POFile(wrapwidth=30)
    catalogue.extend(polib.POEntry(msgid=source, msgstr=text) for source, text in messages.items())
    contents = read_contents(file("a.po", str(catalogue)))
    assert dict(zip(contents.sources, contents.outputs["a"], strict=True)) == messages


def test_escaped_bytes_in_a_catalogue_are_its_letters(file, imported, refused):
    entry = 'msgid "Cat"\nmsgstr "{}"\n'
    corpus = imported(file("sk.po", entry.format(r"Ma\304\215ka \xc3\xa1 \\101")))
    assert corpus["references/ref.txt"] == {1: r"Mačka á \101"}
    assert "escaped bytes" in refused(file("cs.po", entry.format(r"Ko\350ka")))
