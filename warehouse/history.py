"""Stores runs and their changed scores, and reads them back as `runs` and `score_history`.

Each run is one JSON file in `history/runs/`: never changed, it outlives cache and warehouse files.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime
from math import isclose
from pathlib import Path

import msgspec
import pyarrow as pa

from mtassay.core.errors import InputError
from mtassay.core.files import atomic_write
from warehouse.files import FORMAT_VERSION, check_format
from warehouse.tables.runs import RUNS, SCORE_HISTORY


class Score(msgspec.Struct):
    corpus: str
    reference: str
    metric: str
    system: str
    engine: str
    score: float
    signature: str
    test_set: str
    test_set_changed: bool = False


class Run(msgspec.Struct):
    run_id: str
    evaluated_at: datetime
    mtassay_version: str
    input_hashes: dict[str, str]
    computed: int
    reused: int
    # Only the scores that changed since they were last recorded.
    scores: list[Score]
    format_version: int = FORMAT_VERSION


class _FormatVersion(msgspec.Struct):
    format_version: int


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder / "runs"
        self.runs = [_read(path) for path in sorted(self._folder.glob("[0-9]*.json"))]

    def changes(self, scores: Iterable[Score]) -> Iterator[Score]:
        """The scores that are new, or that differ from their system's last."""
        past = [score for run in self.runs for score in run.scores]
        by_system = {(s.corpus, s.reference, s.metric, s.system): s for s in past}
        by_engine = {(s.corpus, s.reference, s.metric, s.engine): s for s in past}
        for score in scores:
            key = score.corpus, score.reference, score.metric
            last = by_system.get((*key, score.system))
            if last and isclose(last.score, score.score) and last.test_set == score.test_set:
                continue
            before = last or by_engine.get((*key, score.engine), score)
            yield msgspec.structs.replace(score, test_set_changed=before.test_set != score.test_set)

    def save(self, run: Run) -> None:
        with atomic_write(self._folder / f"{run.evaluated_at:%Y%m%dT%H%M%S.%f}.json") as scratch:
            scratch.write_bytes(msgspec.json.encode(run))

    def tables(self, *newer: Run) -> dict[str, pa.Table]:
        """`runs` and `score_history`, including the `newer` runs, which are not saved yet."""
        runs, scores = [], []
        for run in [*self.runs, *newer]:
            row = msgspec.structs.asdict(run)
            runs.append(row | {"input_hashes": msgspec.json.encode(run.input_hashes).decode()})
            scores += [row | msgspec.structs.asdict(score) for score in run.scores]
        return {
            RUNS.name: pa.Table.from_pylist(runs, RUNS.schema),
            SCORE_HISTORY.name: pa.Table.from_pylist(scores, SCORE_HISTORY.schema),
        }


def _read(path: Path) -> Run:
    data = path.read_bytes()
    try:
        check_format(msgspec.json.decode(data, type=_FormatVersion).format_version, path)
        return msgspec.json.decode(data, type=Run)
    except msgspec.DecodeError as error:
        raise InputError(f"is damaged ({error}); restore it or move it away", path) from error
