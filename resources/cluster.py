"""The resource that runs heavy computations, in this process or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any
from uuid import uuid4

import dagster as dg
from pydantic import Field

from mtassay.core.errors import InputError

if TYPE_CHECKING:
    from distributed import Client

type Compute = Callable[..., Any]

_CONNECT_SECONDS = 10
# More calls in flight than workers, so that none idles while rows are read and stored.
_CALLS_PER_WORKER = 2


class Workers:
    """Runs computations in this process."""

    def compute[Item](self, function: Callable[..., Item], *arguments: object) -> Item:
        """Call a top-level function of the library, whose arguments hold no paths."""
        return function(*arguments)

    def map[Item](self, work: Callable[[Item], None], items: Iterable[Item]) -> Iterator[None]:
        """Apply `work`, which calls `compute`, to each item; to several at once on a cluster."""
        return map(work, items)


class DaskWorkers(Workers):
    def __init__(self, client: Client) -> None:
        self._client = client

    def compute[Item](self, function: Callable[..., Item], *arguments: object) -> Item:
        # The arguments travel inside the task, so the scheduler can send it again if a worker dies.
        return self._client.submit(partial(function, *arguments), key=uuid4().hex).result()

    def map[Item](self, work: Callable[[Item], None], items: Iterable[Item]) -> Iterator[None]:
        with ThreadPoolExecutor(_CALLS_PER_WORKER * max(1, len(self._client.nthreads()))) as pool:
            yield from pool.map(work, items)


class ClusterResource(dg.ConfigurableResource):
    """The Dask cluster, if any, that aligns, scores and runs the models."""

    scheduler: str | None = Field(default=None, description="The scheduler's address.")

    @contextmanager
    def connect(self) -> Iterator[Workers]:
        if self.scheduler is None:
            yield Workers()
            return
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("a cluster needs the extra: pip install '.[cluster]'") from error
        with ExitStack() as stack:
            try:
                client = Client(self.scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
                stack.enter_context(client).wait_for_workers(1, timeout=_CONNECT_SECONDS)
            except (OSError, ValueError) as error:
                raise InputError(f"no Dask workers answer at {self.scheduler}: {error}") from error
            yield DaskWorkers(client)
