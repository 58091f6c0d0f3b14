"""`mtassay align`: aligns the sentences of two files, with no project and no Dagster."""

from pathlib import Path

import click

from mtassay.alignment.links import CONFIDENT
from mtassay.core.errors import InputError
from pipelines.options import FILE, encoding_option
from pipelines.printing import print_rows

FORMATS = ("table", "json", "csv", "links", "ladder", "text", "tmx")
TABLE_TEXT_WIDTH = 48


@click.command()
@click.argument("source", type=FILE)
@click.argument("target", type=FILE)
@click.option("-l", "--language", metavar="de-fr", required=True, help="The two languages.")
@click.option("--presplit", is_flag=True, help="The files have one sentence on each line.")
@click.option("--dictionary", type=FILE, help="Lines of 'target @ source', as for Hunalign.")
@click.option("--encoder", metavar="MODEL", help="Use embeddings: sentence-transformers/LaBSE.")
@click.option(
    "--aligner",
    type=click.Choice(["builtin", "hunalign"], case_sensitive=False),
    default="builtin",
    show_default=True,
    help="mtassay's own aligner, or the program hunalign on PATH.",
)
@click.option(
    "--min-confidence",
    type=click.FloatRange(0, 1),
    help=f"Drop links of lower confidence.  [default: all; {CONFIDENT} for TMX]",
)
@click.option("--one-to-one", is_flag=True, help="Print only 1-to-1 links (Hunalign's -bisent).")
@click.option(
    "--format",
    "form",
    type=click.Choice(FORMATS, case_sensitive=False),
    default="table",
    show_default=True,
    help="table, json and csv count sentences from 1, links from 0; ladder and text: Hunalign's.",
)
@encoding_option
def command(
    source: Path,
    target: Path,
    language: str,
    presplit: bool,
    dictionary: Path | None,
    encoder: str | None,
    aligner: str,
    min_confidence: float | None,
    one_to_one: bool,
    form: str,
    encoding: str | None,
) -> None:
    """Align the sentences of two texts (.txt, .html, .md or .docx).

    \b
        mtassay align report.docx rapport.docx -l de-fr --format tmx > memory.tmx
        mtassay align book.ro book.en -l ro-en --presplit --format ladder
    """
    from mtassay.alignment import writers
    from mtassay.alignment.file_pair import AlignmentMethod, align_files, align_lines
    from mtassay.alignment.io.dictionary import read_dictionary
    from mtassay.alignment.rows import link_kind
    from mtassay.reading.formats.detection import STRUCTURED_SUFFIXES
    from mtassay.text.languages import language_pair

    if encoder and aligner == "hunalign":
        raise click.UsageError("Only the builtin aligner takes --encoder.")
    for path in source, target:
        if path.suffix.lower() in STRUCTURED_SUFFIXES:
            raise InputError("is not an article; `mtassay import` reads files of this kind", path)
    languages = language_pair(language)
    entries = read_dictionary(dictionary, languages, encoding) if dictionary else []
    method = AlignmentMethod(entries, encoder, hunalign=aligner == "hunalign")
    pair = (align_lines if presplit else align_files)((source, target), languages, encoding, method)
    if min_confidence is None:
        min_confidence = CONFIDENT if form == "tmx" else 0
    links = [
        link
        for link in pair.links
        if link.confidence >= min_confidence and (not one_to_one or link_kind(link) == "matched")
    ]
    if form in writers.WRITERS:
        lines = writers.WRITERS[form](pair, links)
        click.echo("".join(f"{line}\n" for line in lines).encode(), nl=False)
        return
    rows = writers.link_rows(pair, links)
    if form == "table":
        rows = ((*row[:-2], *map(_abridge, row[-2:])) for row in rows)
    print_rows(writers.COLUMNS, rows, form)


def _abridge(text: str) -> str:
    """Keep the start and the end, which are where a wrong link shows."""
    half = TABLE_TEXT_WIDTH // 2
    return text if len(text) <= TABLE_TEXT_WIDTH else f"{text[:half]}…{text[1 - half :]}"
