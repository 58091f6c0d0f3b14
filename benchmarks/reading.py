"""Times `mtassay import` on 100,000 translation units, against translate-toolkit reading them.

A Phrase file also holds the proposals, editors and times that are imported with its texts, so its
peer is timed twice: reading the texts alone, and reading all that.
"""

import csv
import re
import sys
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from xml.sax.saxutils import escape

from benchmarks.corpora import write_po
from benchmarks.harness import DATA, MTASSAY, Result, lines, run_process

UNITS = 100_000
_PEER = """
import sys
from translate.storage import factory
print(len([(str(u.source), str(u.target)) for u in factory.getobject(sys.argv[1]).units]))
"""
_PEER_WITH_HISTORY = """
import sys
from translate.storage.xliff import xlifffile
m = "{http://www.memsource.com/mxlf/2.0}"
print(len([
    (
        str(u.source), str(u.target), [str(a.target) for a in u.getalttrans()],
        u.xmlelement.get(m + "modified-by"), u.xmlelement.get(m + "modified-at"),
        u.xmlelement.findtext(f"{m}editing-stats/{m}editing-time"),
    )
    for u in xlifffile.parsefile(sys.argv[1]).units
]))
"""
_XML = {
    "tmx": (
        '<tmx version="1.4"><header srclang="en"/><body>\n',
        '<tu tuid="{0}"><tuv xml:lang="en"><seg>{1}</seg></tuv>'
        '<tuv xml:lang="sk"><seg>{2}</seg></tuv></tu>\n',
        "</body></tmx>\n",
    ),
    "xlf": (
        '<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">'
        '<file original="news" source-language="en" target-language="sk"><body>\n',
        '<trans-unit id="{0}"><source>{1}</source><target>{2}</target></trans-unit>\n',
        "</body></file></xliff>\n",
    ),
}


def measure() -> Iterator[Result]:
    with TemporaryDirectory() as folder:
        for suffix in ("tmx", "xlf", "po", "csv"):
            path = Path(folder, f"news.en-sk.{suffix}")
            write_sample(path)
            yield from _time_import(path, {suffix.upper(): _PEER})
        # translate-toolkit knows no other suffix for it.
        path = Path(folder, "phrase.xlf")
        write_phrase_sample(path)
        yield from _time_import(
            path, {"MXLIFF, texts": _PEER, "MXLIFF, history": _PEER_WITH_HISTORY}
        )


def _time_import(path: Path, peers: dict[str, str]) -> Iterator[Result]:
    seconds, megabytes = run_process([*MTASSAY, "import", path, "--into", f"{path}.project"])
    for kind, peer in peers.items():
        peer_seconds, _ = run_process([sys.executable, "-c", peer, path])
        size = f"{UNITS:,} units of {kind}"
        yield Result("import", size, seconds, "translate-toolkit", peer_seconds, 2, megabytes)


def write_phrase_sample(path: Path) -> None:
    """A real job, with its groups of one unit repeated."""
    job = (DATA / "formats" / "memsource_timed.mxliff").read_text(encoding="utf-8")
    start, end = job.index("<group "), job.rindex("</body>")
    groups = re.findall(r"<group .*?</group>\s*", job[start:end], re.DOTALL)
    with path.open("w", encoding="utf-8") as file:
        file.writelines([job[:start], *islice(cycle(groups), UNITS), job[end:]])


def write_sample(path: Path) -> None:
    corpus = DATA / "ntrex" / "corpora" / "newstest2019.en-sk"
    pairs = zip(lines(corpus / "source.txt"), lines(corpus / "references" / "ref.txt"), strict=True)
    repeated = islice(cycle(pairs), UNITS)
    if path.suffix == ".po":
        write_po(path, repeated)
        return
    units = ((n, *texts) for n, texts in enumerate(repeated))
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([("id", "source", "target"), *units])
        else:
            start, unit, end = _XML[path.suffix[1:]]
            file.write(start)
            file.writelines(unit.format(n, *map(escape, texts)) for n, *texts in units)
            file.write(end)
