"""What the last run did, kept so that the next can see at once whether it has anything to do."""

from pathlib import Path

import duckdb
import msgspec

from mtassay.core.files import atomic_write, stamp
from mtassay.core.output_folder import OutputFolder
from mtassay.project.project import Project
from mtassay.project.state import project_state
from warehouse.files import attach, published_files


class RunManifest(msgspec.Struct):
    state: str
    # The stamps of files outside the corpora that decide results, such as dictionaries.
    watched: dict[str, tuple[int, ...]]
    warehouse: str
    # The corpora, groups and systems that were computed, by asset.
    computed: dict[str, list[str]]
    reused: int
    faults: list[str]
    # Whether slow models were put off to a second pass.
    pending: bool
    # Whether a run on the same files would give the same: not if a model could not be reached.
    settled: bool

    def save(self, out: OutputFolder) -> None:
        with atomic_write(_path(out), durable=False) as scratch:
            scratch.write_bytes(msgspec.json.encode(self))


def last_receipt(out: OutputFolder) -> RunManifest | None:
    """The receipt of the warehouse that is there now."""
    try:
        receipt = msgspec.json.decode(_path(out).read_bytes(), type=RunManifest)
    except FileNotFoundError, ValueError:
        return None
    return receipt if receipt.warehouse == warehouse_name(out) and out.warehouse.exists() else None


def is_current(project: Project) -> bool:
    """Whether the warehouse was made from the project as it is now."""
    receipt = last_receipt(project.out)
    return (
        receipt is not None
        and not project.faults
        and receipt.state == project_state(project)
        and all(stamp(Path(path)) == seen for path, seen in receipt.watched.items())
    )


def is_finished(project: Project) -> bool:
    """Whether the warehouse is current, and its run lived to write the report."""
    report, receipt = project.out.report, _path(project.out)
    return (
        is_current(project)
        and report.exists()
        and report.stat().st_mtime_ns >= receipt.stat().st_mtime_ns
    )


def is_up_to_date(project: Project) -> bool:
    """Whether a run would change nothing."""
    receipt = last_receipt(project.out)
    settled = receipt is not None and receipt.settled
    return settled and is_finished(project) and not _has_something_to_carry(project.out)


def warehouse_name(out: OutputFolder) -> str:
    return out.warehouse.resolve().parent.name


def _has_something_to_carry(out: OutputFolder) -> bool:
    """Whether an analyst has let go of an older file."""
    older = published_files(out)[1:]
    if not older:
        return False
    with duckdb.connect() as connection:
        return any(attach(connection, file, f"older_{n}") for n, file in enumerate(older))


def _path(out: OutputFolder) -> Path:
    return out.cache / "receipt.json"
