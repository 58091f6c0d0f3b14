"""Calling the engines: probing them, and translating what their versions lack."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from threading import Event, Lock

from mtassay.core.progress import progress
from mtassay.engines import probe
from mtassay.engines.base import Engine, build_engine
from mtassay.project.translation.planning import PROBE_SAMPLES
from mtassay.project.translation.tasks import TranslationTask
from mtassay.services.budget import Budget, characters
from mtassay.services.errors import ServiceError
from mtassay.services.journal import shuffled
from mtassay.services.keys import redacted

log = logging.getLogger(__name__)


@dataclass
class Outcome:
    """What came of one track."""

    track: TranslationTask
    characters: int = 0
    probed: bool = False
    changed: bool = False
    files: list[Path] = field(default_factory=list)
    failure: str | None = None


def update(
    work: Sequence[tuple[TranslationTask, bool]], folder: Path, budget: Budget
) -> list[Outcome]:
    """Finish each prepared track, probing first where its flag says so.

    Every engine has a thread, so that none waits for one that is slow or down.
    """
    stopped = Event()
    by_engine: dict[str, list[Outcome]] = {}
    for track, probed in work:
        by_engine.setdefault(track.engine, []).append(Outcome(track, probed=probed))
    with ThreadPoolExecutor(max(len(by_engine), 1)) as pool:
        try:
            calls = [
                pool.submit(_update_engine, outcomes, folder, budget, stopped)
                for outcomes in by_engine.values()
            ]
            for call in calls:
                call.result()
        finally:
            stopped.set()
    return [outcome for outcomes in by_engine.values() for outcome in outcomes]


def _update_engine(outcomes: list[Outcome], folder: Path, budget: Budget, stopped: Event) -> None:
    with _noting_failure(outcomes):
        engine = build_engine(outcomes[0].track.settings, folder, stopped)
        with closing(engine):
            for outcome in outcomes:
                with _noting_failure([outcome]):
                    _Session(engine, outcome, budget).run()


@contextmanager
def _noting_failure(outcomes: list[Outcome]) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # Whatever befalls one engine must neither stop others nor leak.
        cause = (
            error
            if isinstance(error, ServiceError)
            else redacted(f"{type(error).__name__}: {error}")
        )
        for outcome in outcomes:
            outcome.failure = outcome.track.failure(cause)


class _Session:
    def __init__(self, engine: Engine, outcome: Outcome, budget: Budget) -> None:
        self.engine = engine
        self.outcome = outcome
        self.track = outcome.track
        self.budget = budget
        self.lock = Lock()

    def run(self) -> None:
        try:
            if self.outcome.probed:
                self._probe()
            self._complete()
        finally:
            self.outcome.files = self.track.write()

    def _probe(self) -> None:
        track = self.track
        segments = track.probe_set()
        stored = [track.journal.translations(track.version)[segment] for segment in segments]
        samples = [self._sample(segments)]
        if samples[0] != stored:
            samples += [self._sample(segments) for _ in range(PROBE_SAMPLES - 1)]
            track.state.varies |= probe.varies(samples)
            self.outcome.changed = not track.state.varies or probe.stands_out(stored, samples)
        if self.outcome.changed:
            log.info("%s (%s) no longer gives version %s.", track.engine, track.pair, track.version)
            track.begin_version()
            track.journal.add(track.version, dict(zip(segments, samples[0], strict=True)))
        track.note_probe()

    def _sample(self, segments: list[str]) -> list[str]:
        self.budget.reserve(characters(segments), paid=self.track.settings.is_service)
        fresh: dict[str, str] = {}
        self._send(self.engine.batches(segments), fresh.update, "probing")
        return [fresh[segment] for segment in segments]

    def _complete(self) -> None:
        track, engine = self.track, self.engine
        missing = track.missing()
        if not missing:
            return
        # The probe set goes first, and in the batches in which it will be sent again, because
        # some engines translate a segment differently in other company.
        wanted = max(track.timing.probe_size - len(track.probe_set()), 0)
        first = shuffled(missing)[:wanted]
        chosen = set(first)
        rest = [segment for segment in missing if segment not in chosen]
        if engine.pads_batches:
            rest.sort(key=len)
        parts = [list(engine.batches(first)), list(engine.batches(rest))]
        self.budget.reserve(characters(missing), paid=track.settings.is_service)
        log.info(
            "%s (%s): %s segments to translate.", track.engine, track.pair, f"{len(missing):,}"
        )
        for batches in parts:
            self._send(batches, lambda made: track.journal.add(track.version, made), "translating")

    def _send(
        self, batches: Iterable[list[str]], keep: Callable[[dict[str, str]], None], label: str
    ) -> None:
        """After a failure no batch is begun, but those under way are waited for and kept."""
        engine, waiting = self.engine, list(batches)[::-1]

        def work() -> None:
            while batch := take():
                try:
                    if engine.stopped.is_set():
                        raise ServiceError("the run was stopped")
                    keep(dict(zip(batch, engine.translate(batch, self.track.pair), strict=True)))
                except BaseException:
                    with self.lock:
                        waiting.clear()
                    raise
                with self.lock:
                    self.outcome.characters += characters(batch)
                    bar.update(len(batch))

        def take() -> list[str] | None:
            with self.lock:
                return waiting.pop() if waiting else None

        total = sum(map(len, waiting))
        bar = progress(label=f"{self.track.engine}: {label}", unit="segments", total=total)
        with bar, ThreadPoolExecutor(engine.concurrency) as pool:
            for worker in [pool.submit(work) for _ in range(engine.concurrency)]:
                worker.result()
