"""Checking filled rating sheets against their corpus, and adding them to its `judgements.csv`."""

import csv
from collections.abc import Iterator, Sequence
from math import isnan
from pathlib import Path

from mtassay.core.corpus import Corpus
from mtassay.core.errors import InputError, unknown_name
from mtassay.core.files import atomic_write, list_folder
from mtassay.reading.corpus_files import read_segments, read_translations
from mtassay.reading.discovery import discover_corpus, name_of
from mtassay.reading.formats.naming import safe_name
from mtassay.reading.formats.output_artifacts import remove_artifacts
from mtassay.reading.importing.rating_sheet import BEST_SCORE, ITEM, seal
from mtassay.reading.tables import column_names
from mtassay.reading.tables.table import Table, read_table

type Judgement = dict[str, str]
_COLUMNS = ("segment", "system", "rater", "ranking", "rank", "score")
_IDENTITY = ("ranking", "system")


def import_ratings(
    sheets: Sequence[Table], project: Path, rater: str | None, overwrite: bool, encoding: str | None
) -> tuple[Path, int]:
    """Return the file of judgements, and how many of its rows are new or changed."""
    corpus = _find_corpus(sheets, project)
    path = corpus.judgements or corpus.folder / "judgements.csv"
    columns, rows = _read_existing(path, corpus, encoding)
    row_index = {tuple(row.get(c) for c in _IDENTITY): index for index, row in enumerate(rows)}
    changed = 0
    for sheet in sheets:
        for line, judgement in _judgements(sheet, corpus, rater, encoding):
            columns |= {column: column for column in judgement if column not in columns}
            index = row_index.setdefault(tuple(judgement[c] for c in _IDENTITY), len(rows))
            if index == len(rows):
                rows.append({})
            if all(rows[index].get(column) == judgement[column] for column in ("rank", "score")):
                continue
            if rows[index] and not overwrite:
                cause = "its rater already gave another rating; --overwrite takes the new one"
                raise sheet.error(line, cause)
            rows[index] |= judgement
            changed += 1
    if changed:
        with atomic_write(path) as scratch, scratch.open("w", encoding="utf-8", newline="") as file:
            csv.DictWriter(file, columns).writerows([columns, *rows])
    return path, changed


def _find_corpus(sheets: Sequence[Table], project: Path) -> Corpus:
    names = {name for sheet in sheets for name in sheet["corpus"] if name}
    by_name = {name_of(folder): folder for folder in list_folder(project / "corpora")}
    if len(names) != 1:
        raise InputError("import the rating sheets of one corpus at a time", sheets[0].path)
    if (name := names.pop()) not in by_name:
        raise InputError(unknown_name("corpus", name, by_name), sheets[0].path)
    return discover_corpus(by_name[name], {})


def _read_existing(
    path: Path, corpus: Corpus, encoding: str | None
) -> tuple[dict[str, str], list[Judgement]]:
    """The headers and rows that are there already, the user's own columns included."""
    if not path.exists():
        return {column: column for column in _COLUMNS}, []
    if path.suffix.lower() != ".csv":
        raise InputError("ratings are added only to a CSV file; save it as judgements.csv", path)
    table = read_table(path, column_names.JUDGEMENTS, ["system"], corpus.target_language, encoding)
    cells = table.columns | {"score": list(map(_format_number, table.numbers("score")))}
    rows = [dict(zip(cells, row, strict=True)) for row in zip(*cells.values(), strict=True)]
    return dict(table.headers), rows


def _judgements(
    sheet: Table, corpus: Corpus, rater: str | None, encoding: str | None
) -> Iterator[tuple[int, Judgement]]:
    scores, ranks = sheet.numbers("score"), sheet.integers("rank")
    sheet.refuse((s < 0 or s > BEST_SCORE for s in scores), f"a score is from 0 to {BEST_SCORE}")
    sheet.refuse((rank is not None and rank < 1 for rank in ranks), "the best rank is 1")
    rated = [row for row, rank in enumerate(ranks) if rank or not isnan(scores[row])]
    if not rated:
        raise InputError("holds no score and no rank yet", sheet.path)
    named = {name.casefold(): name for name in sheet["rater"] if name}
    rater = rater or (next(iter(named.values())) if len(named) == 1 else None)
    segments = sheet.integers("segment")
    texts = _current_seals(corpus, segments, encoding)
    raters, articles, sentences = sheet["rater"], sheet["article"], sheet["sentence"]
    for row in rated:
        if not (raters[row] or rater):
            raise sheet.error(row, "names no rater; write the name in the sheet, or give --rater")
        name = safe_name(raters[row] or rater or "", fallback="rater")
        seals = sheet[ITEM][row].split("-")
        if len(seals) < 4:
            raise sheet.error(row, f"its hidden cell '{ITEM}' is damaged")
        sheet_id, source_seal, text_seal, *system_seals = seals
        systems = [s.name for s in corpus.systems if seal(*seals[:3], s.name) in system_seals]
        rated_text = (segments[row], source_seal, text_seal)
        changed = any(rated_text not in texts[system] for system in systems if system in texts)
        if changed or len(systems) != len(system_seals):
            raise sheet.error(row, "this text or its system has changed since the sheet was made")
        # Adding an article renumbers the segments of a corpus of folders.
        segment_key = {"segment": str(segments[row])}
        if corpus.source.is_dir():
            segment_key = {"article": articles[row], "sentence": sentences[row]}
        ranking = f"{sheet_id}-{segments[row]}-{name.casefold()}"
        rank, score = str(ranks[row] or ""), _format_number(scores[row])
        rating = {"rater": name, "ranking": ranking, "rank": rank, "score": score}
        for system in systems:
            yield row, segment_key | {"system": system} | rating


def _current_seals(
    corpus: Corpus, wanted: list[int | None], encoding: str | None
) -> dict[str, set[tuple[int | None, str, str]]]:
    """The seals of each source and translation now, for systems that need no aligning."""
    if corpus.source.is_dir():
        return {}
    segments = read_segments(corpus.source, corpus.docs, corpus.source_language, encoding)
    sources = dict(zip(segments["segment"], segments["source"], strict=True))
    texts, language = {}, corpus.target_language
    for system in corpus.systems:
        if not system.path.is_dir():
            frame = read_translations(system.path, segments, corpus.source, language, encoding)
            frame["clean"] = remove_artifacts(frame["text"].tolist(), language)
            rows = frame.loc[frame["segment"].isin(wanted), ["segment", "text", "clean"]].to_numpy()
            texts[system.name] = {(n, seal(sources[n]), seal(t)) for n, *both in rows for t in both}
    return texts


def _format_number(number: float) -> str:
    return "" if isnan(number) else repr(number).removesuffix(".0")
