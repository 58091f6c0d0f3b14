"""Reading a test set of mt-metrics-eval: its texts, metrics' scores, human scores and errors."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from mtassay.core.errors import InputError
from mtassay.core.files import list_folder
from mtassay.reading.formats.naming import safe_name
from mtassay.reading.formats.parallel_corpus import Column, ParallelCorpus
from mtassay.reading.options import ImportOptions, SystemKey
from mtassay.text.decoding import match_line_count, nfc, read_lines, without_final_blanks
from mtassay.text.languages import language_pair

_SCORES = ".seg.score"
# Kinds of human score, the most thorough first. Any other comes after these, and z-scores last.
_METHODS = ("mqm", "esa", "da-sqm", "psqm", "wmt-appraise", "wmt", "wmt-raw")
_ERROR_COLUMNS = ["segment", "system", "rater", "category", "severity", "start", "end"]


@dataclass(frozen=True)
class EvalSet:
    """One language pair of a test set."""

    texts: ParallelCorpus
    # By metric: `segment, system, score, reference`. Higher is better in all of them.
    scores: dict[str, pd.DataFrame]
    # With the columns of `judgements.csv` and `errors.csv`; either may be empty.
    judgements: pd.DataFrame
    errors: pd.DataFrame


def pairs_of(test_set: Path) -> list[str]:
    return [path.stem for path in list_folder(test_set / "sources") if path.suffix == ".txt"]


def read_eval_set(test_set: Path, pair: str, options: ImportOptions) -> EvalSet:
    texts = _read_texts(test_set, pair, options)
    roles = {key.name: key.role for key in texts.columns}
    references = {name for name, role in roles.items() if role == "reference"}
    variants: dict[str, list[pd.DataFrame]] = {}
    for path in sorted((test_set / "metric-scores" / pair).glob(f"*{_SCORES}")):
        name, _, used = path.name.removesuffix(_SCORES).rpartition("-")
        reference = _reference_name({*used.split(".")}, references)
        if options.is_ignored(name):
            continue
        if not name or reference is None:
            texts.notes.append(f"Left out {path.name}: no reference here goes by that name.")
            continue
        rows = _read_scores(path, len(texts))
        rows = rows[rows["system"].map(roles) == "engine"].assign(reference=reference)
        if len(rows):
            variants.setdefault(safe_name(name).lower(), []).append(rows)
    scores = {name: pd.concat(pieces, ignore_index=True) for name, pieces in variants.items()}
    judgements, errors = _read_human(test_set, pair, texts)
    return EvalSet(texts, scores, *(f[f["system"].isin(roles)] for f in (judgements, errors)))


def _read_texts(test_set: Path, pair: str, options: ImportOptions) -> ParallelCorpus:
    source = test_set / "sources" / f"{pair}.txt"
    languages = language_pair(pair)
    sources = without_final_blanks(read_lines(source, languages[0], options.encoding))
    if not sources:
        raise InputError("holds no text", source)

    def lines(path: Path) -> list[str]:
        found = read_lines(path, languages[1], options.encoding)
        return match_line_count(found, len(sources), path, source)

    texts = ParallelCorpus(source, *languages, sources, name=test_set.resolve().name, numbered=True)
    if (docs := test_set / "documents" / f"{pair}.docs").exists():
        cells = [line.split(maxsplit=1) or [""] for line in lines(docs)]
        texts.articles = [row[-1] for row in cells]
        texts.domains = [row[0] if len(row) > 1 else "" for row in cells]
    for key, path in _system_files(test_set, pair).items():
        if not options.is_ignored(key.name):
            texts.columns[key] = Column(dict(enumerate(lines(path))))
    return texts


def _system_files(test_set: Path, pair: str) -> dict[SystemKey, Path]:
    references = {
        safe_name(path.stem.removeprefix(f"{pair}.")): path
        for path in sorted((test_set / "references").glob(f"{pair}.*.txt"))
    }
    # A reference that was rated has a copy among the outputs.
    outputs = (path for path in list_folder(test_set / "system-outputs" / pair) if path.is_file())
    engines = {n: p for p in outputs if (n := safe_name(p.stem)) not in references}
    return {SystemKey("reference", name): path for name, path in references.items()} | {
        SystemKey("engine", name): path for name, path in engines.items()
    }


def _reference_name(used: set[str], references: set[str]) -> str | None:
    if used == {"src"}:
        return "none"
    used = references if used == {"all"} else used
    if len(used) == 1 and used <= references:
        return next(iter(used))
    return "all" if references and used == references else None


def _blocks(path: Path, segments: int) -> pd.DataFrame:
    """`line, system, segment, value`: a block of lines for each system, without its gaps."""
    lines = pd.Series(read_lines(path), dtype=str)
    cells = lines[lines != ""].str.split(n=1, expand=True).reindex(columns=[0, 1])
    frame = pd.DataFrame({"line": cells.index + 1, "system": cells[0], "value": cells[1]})
    for system, block in frame.groupby("system"):
        if len(block) != segments:
            cause = f"has {len(block):,} lines for {system}, but the source has {segments:,}"
            raise InputError(cause, path, block["line"].iloc[0])
    names = {name: safe_name(name) for name in frame["system"].unique()}
    frame = frame.assign(segment=frame.groupby("system").cumcount() + 1)
    frame = frame.assign(system=frame["system"].map(names), value=frame["value"].fillna(""))
    return frame[~frame["value"].astype(str).str.startswith("None")]


def _read_scores(path: Path, segments: int) -> pd.DataFrame:
    frame = _blocks(path, segments)
    frame["score"] = pd.to_numeric(frame["value"], errors="coerce")
    for line in frame["line"][~np.isfinite(frame["score"]) & (frame["value"] != "nan")]:
        raise InputError("should be a system's name and a number", path, line)
    return frame[["segment", "system", "score"]].dropna()


def _read_human(test_set: Path, pair: str, texts: ParallelCorpus) -> tuple[pd.DataFrame, ...]:
    """The scores and errors of the most thorough method, since methods' scales cannot be mixed."""
    folder = test_set / "human-scores"
    methods = sorted(
        (
            p.name.removeprefix(f"{pair}.").removesuffix(_SCORES)
            for p in folder.glob(f"{pair}.*{_SCORES}")
        ),
        key=lambda name: (name.endswith("-z"), (*_METHODS, name).index(name), name),
    )
    if not methods:
        return pd.DataFrame(columns=["system"]), pd.DataFrame(columns=_ERROR_COLUMNS)
    if methods[1:]:
        texts.notes.append(f"The human scores are {methods[0]}, not {', '.join(methods[1:])}.")
    scores = _read_scores(folder / f"{pair}.{methods[0]}{_SCORES}", len(texts))
    ratings = sorted(folder.glob(f"{pair}.{methods[0]}.*seg.rating"))
    merged = [path for path in ratings if ".merged." in path.name]
    outputs = {key.name: path for key, path in _system_files(test_set, pair).items()}
    errors = [row for path in merged or ratings for row in _errors(path, outputs, len(texts))]
    marks = pd.DataFrame(errors, columns=_ERROR_COLUMNS).astype({"start": "Int64", "end": "Int64"})
    return scores.assign(rater="pooled")[["segment", "system", "rater", "score"]], marks


def _errors(path: Path, outputs: dict[str, Path], segments: int) -> Iterator[tuple]:
    default = "pooled" if ".merged." in path.name else path.name.split(".")[-3]
    for system, block in _blocks(path, segments).groupby("system"):
        if system not in outputs:
            continue
        # Offsets count the characters of the file as it is, before trimming and normalising.
        raw = outputs[str(system)].read_text("utf-8-sig", "replace", newline="\n").split("\n")
        for line, segment, value in block[["line", "segment", "value"]].itertuples(index=False):
            try:
                rating, end = json.JSONDecoder().raw_decode(value)
                key = segment, system, value[end:].strip() or default
                marks = [_mark(error, raw[segment - 1]) for error in rating["errors"]]
            except ValueError, LookupError, TypeError, AttributeError:
                raise InputError("should be a system's name and its rating", path, line) from None
            yield from ((*key, *mark) for mark in marks or [(None,) * 4])


def _mark(error: dict, raw: str) -> tuple:
    length = len(nfc(raw.strip()))
    start, end = (min(len(nfc(raw[: error[k] or 0].lstrip())), length) for k in ("start", "end"))
    span = (None, None) if error.get("is_source_error") or end <= start else (start, end)
    return error.get("category") or "error", error.get("severity"), *span
