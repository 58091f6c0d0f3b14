"""What the tagger and the model metrics share: when and where their model does its work."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, ClassVar

import pyarrow as pa

from mtassay.core.errors import Pending, Unavailable
from mtassay.models.store import Piece, Store

# Items in one call to a cluster: minutes of work for a CPU, and enough to fill a GPU.
REMOTE_ITEMS = 1024
# A worker's threads take turns, since a model uses every core by itself.
_BUSY = Lock()
# The models that a worker has loaded, the longest unused first.
_RESIDENT: dict[str, Pretrained] = {}
MOST_RESIDENT = 3


class Effort(Enum):
    """How far a model may go. Beyond that it raises `Pending`."""

    # Only look at this machine's files.
    NONE = auto()
    # Also ask whether a missing model could be downloaded.
    QUICK = auto()
    # Download, load and run it.
    FULL = auto()


@dataclass(frozen=True)
class Work:
    # Where results are kept between runs.
    cache: Path | None = None
    effort: Effort = Effort.FULL
    # Calls a function, with its arguments, on another machine.
    remote: Callable[..., Any] | None = None

    def insist(self) -> None:
        """Call this before anything slow."""
        if self.effort is not Effort.FULL:
            raise Pending("The models' results are pending.")


class Pretrained(ABC):
    """Making one finds, and may download, its model; only a result that is not kept loads it."""

    # The cache's folder for these results.
    kind: ClassVar[str]
    work: Work
    # Everything that decides the results.
    identity: str
    # The arguments that make the same object on another machine.
    arguments: tuple[object, ...]

    @abstractmethod
    def _compute(self, items: list[Any]) -> Iterator[Piece]: ...

    def results(self, items: Sequence[Any]) -> pa.Array:
        """The model's result for each of one or more texts, or rows of texts."""
        return self._store.values(items, self._dispatch)

    @cached_property
    def _store(self) -> Store:
        return Store(self.work.cache, self.kind, self.identity)

    def _dispatch(self, items: list[Any]) -> Iterator[Piece]:
        self.work.insist()
        if self.work.remote is None:
            yield from self._compute(items)
            return
        model = (type(self), self.arguments, self.identity)
        for block in blocks(len(items), REMOTE_ITEMS):
            yield block, self.work.remote(run_shard, *model, items[block.start : block.stop])


def run_shard(model_class: Any, arguments: tuple, identity: str, items: list[Any]) -> pa.Array:
    """A worker's part. It finds its own copy of the model, which must be the caller's exactly."""
    with _BUSY:
        model = _RESIDENT.pop(identity, None) or model_class(*arguments)
        if model.identity != identity:
            raise Unavailable(
                f"A worker has {model.identity}, but this machine has {identity}.",
                "Give every machine the same models and packages.",
            )
        _RESIDENT[identity] = model
        if len(_RESIDENT) > MOST_RESIDENT:
            del _RESIDENT[next(iter(_RESIDENT))]
        return model.results(items)


def blocks(count: int, size: int) -> Iterator[range]:
    return (range(start, min(start + size, count)) for start in range(0, count, size))
