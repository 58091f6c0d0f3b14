"""Reading what scoring tools write: comet-score's text and JSON, and MetricX's JSON lines."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd

from mtassay.core.errors import InputError
from mtassay.reading.formats.score_detection import scoring_tool
from mtassay.reading.options import ImportOptions
from mtassay.reading.tables.table import read_table
from mtassay.text.decoding import nfc, read_text

_COMET_LINE = re.compile(r"(?:(.*\S)[\t ]+)?Segment (\d{1,9})[\t ]+score: *(\S*)")
_COMET_FIELDS = {"src": "source", "mt": "output", "ref": "reference", "COMET": "score"}
_METRICX_COLUMNS = {
    "source": (),
    "hypothesis": (),
    "reference": (),
    "prediction": (),
    "system": ("system_id", "system_name"),
}


@dataclass(frozen=True)
class ToolScores:
    """One output file of a scoring tool."""

    path: Path
    tool: Literal["comet", "metricx"]
    # By the label of each scored file or system: `position` (from 0), `line` (0 if it has none) and
    # `score`; and, unless the tool wrote no texts, `source`, `output` and `reference`.
    blocks: dict[str, pd.DataFrame]

    @property
    def has_texts(self) -> bool:
        return all("output" in block for block in self.blocks.values())


def read_tool_scores(path: Path, options: ImportOptions) -> ToolScores:
    match scoring_tool(path):
        case "comet-score":
            return ToolScores(path, "comet", _comet_text(path, options))
        case "comet-score --to_json":
            return ToolScores(path, "comet", _comet_json(path, options))
        case "comet-score --only_system":
            raise InputError(
                "has only systems' scores; run comet-score without --only_system", path
            )
        case "metricx":
            return ToolScores(path, "metricx", _metricx_lines(path, options))
    raise InputError("is no output of comet-score or MetricX; import it apart from those", path)


def _comet_text(path: Path, options: ImportOptions) -> dict[str, pd.DataFrame]:
    text = read_text(path, options.languages, options.encoding)
    rows = [
        (number, *found.groups(path.stem))
        for number, line in enumerate(text.split("\n"), 1)
        if "score:" in line and (found := _COMET_LINE.match(line.strip()))
    ]
    frame = pd.DataFrame(rows, columns=["line", "label", "position", "score"])
    frame = frame.assign(position=frame["position"].astype(int))
    frame["score"] = pd.to_numeric(frame["score"].str.replace(",", "."), errors="coerce")
    for line in frame["line"][~np.isfinite(frame["score"])]:
        raise InputError("the score is not a number", path, line)
    for line in frame["line"][frame.duplicated(["label", "position"])]:
        raise InputError("scores a segment again; keep one run's output in a file", path, line)
    return {str(label).strip(): block for label, block in frame.groupby("label", sort=False)}


def _comet_json(path: Path, options: ImportOptions) -> dict[str, pd.DataFrame]:
    try:
        parsed = json.loads(read_text(path, options.languages, options.encoding))
    except json.JSONDecodeError as error:
        raise InputError(f"is not whole JSON ({error.msg})", path, error.lineno) from None
    blocks = {}
    for label, records in parsed.items():
        if not isinstance(records, list) or not all(isinstance(r, dict) for r in records):
            raise InputError(f"'{label}' is not a list of segments, as comet-score writes", path)
        block = pd.DataFrame(records, columns=[*_COMET_FIELDS]).rename(columns=_COMET_FIELDS)
        block["score"] = pd.to_numeric(block["score"], errors="coerce")
        for position in block.index[block["score"].isna()]:
            raise InputError(f"segment {position} of '{label}' has no number as its COMET", path)
        for name in ("source", "output", "reference"):
            block[name] = block[name].fillna("").astype(str).map(nfc)
        if len(block):
            blocks[label] = block.assign(position=block.index, line=0)
    return blocks


def _metricx_lines(path: Path, options: ImportOptions) -> dict[str, pd.DataFrame]:
    required = ["hypothesis", "prediction"]
    table = read_table(
        path, _METRICX_COLUMNS, required, options.languages, options.encoding, as_json=True
    )
    frame = pd.DataFrame(
        {
            "line": table.lines,
            "score": table.numbers("prediction"),
            "source": table["source"],
            "output": table["hypothesis"],
            "reference": table["reference"],
        }
    )
    table.refuse(frame["score"].isna(), "has no prediction")
    labels = [label or path.stem for label in table["system"]]
    return {
        str(label): block.assign(position=range(len(block)))
        for label, block in frame.groupby(labels, sort=False)
    }
