"""What each live engine has left to do. Nothing here calls an engine."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from natsort import natsorted

from mtassay.core.errors import InputError, unknown_name
from mtassay.core.fingerprint import fingerprint
from mtassay.engines.languages import Pair
from mtassay.engines.schedule import is_due
from mtassay.engines.settings import EngineSettings
from mtassay.engines.versions import bears_label, is_ours, next_version
from mtassay.project.project import Project
from mtassay.project.settings import SETTINGS_FILE
from mtassay.project.translation.engine_files import Outputs, Source
from mtassay.services.errors import ServiceError
from mtassay.services.journal import Journal, shuffled
from mtassay.text.languages import base_language

# The settings that are meant to change what an engine writes.
_RECIPE = ("live_kind", "arguments", "blank_lines", "model", "prompt", "languages", "options")


class TranslationTask:
    """One engine in one pair of languages. Its corpora share its versions and its journal."""

    def __init__(
        self, project: Project, engine: str, pair: Pair, sources: list[Source], read_only: bool
    ) -> None:
        self.engine = engine
        self.pair = pair
        self.settings = project.settings.engines[engine]
        self.timing = project.settings.translation
        self.journal = Journal(project.out.translations / engine / str(pair), read_only)
        self.state = self.journal.state
        self.outputs = [Outputs(source, engine, self.journal) for source in sources]
        self.recipe = fingerprint([getattr(self.settings, name) for name in _RECIPE])
        self.address = fingerprint(self.settings.url)

    @property
    def version(self) -> str:
        return self.state.versions[-1]

    def is_settled(self) -> bool:
        """Whether every file is complete and fits its source; told without reading any."""
        return self._is_as_declared() and all(
            self.state.settled.get(outputs.corpus.name) == outputs.stamp()
            for outputs in self.outputs
        )

    def has_moved(self) -> bool:
        """Whether `url` has changed, so that another engine may be answering."""
        return self.state.address != self.address

    def probe_is_due(self) -> bool:
        last, cron = self.state.probed_at, self.timing.cron
        if self.has_moved():
            return True
        if last is None or cron is None:
            return cron is not None
        return is_due(cron, self.timing.timezone, last, datetime.now(UTC))

    def prepare(self) -> None:
        """Take in files from elsewhere, and begin a version if the settings call for one."""
        # A corpus whose source cannot be read is the evaluation's to report.
        self.outputs = [outputs for outputs in self.outputs if _is_readable(outputs.source)]
        state = self.state
        if state.versions and not self.journal.translations(self.version) and not self._on_disk():
            state.versions.pop()
            state.recipe = ""
        for outputs in self.outputs:
            for version, path in outputs.files().items():
                self._absorb(outputs, version, path)
        if not self._is_as_declared():
            self.begin_version()
        self.journal.save()

    def begin_version(self) -> None:
        state = self.state
        taken = [*state.versions, *(name for out in self.outputs for name in out.files())]
        state.versions.append(next_version(taken, self.settings.version, datetime.now(UTC).date()))
        state.varies &= state.recipe == self.recipe
        state.recipe = self.recipe
        self.note_probe()

    def note_probe(self) -> None:
        self.state.probed_at, self.state.address = datetime.now(UTC), self.address
        self.journal.save()

    def failure(self, cause: Exception | str) -> str:
        return f"The engine {self.engine} ({self.pair}) failed: {cause}"

    def segments(self) -> set[str]:
        return {text for outputs in self.outputs for text in outputs.source.texts if text}

    def missing(self) -> list[str]:
        """The distinct segments that the current version lacks."""
        return list(dict.fromkeys(t for out in self.outputs for t in out.missing(self.version)))

    def probe_set(self) -> list[str]:
        """The segments that the current version translated first, of those still in a corpus."""
        current = self.segments()
        known = (text for text in self.journal.translations(self.version) if text in current)
        return shuffled(islice(known, self.timing.probe_size))

    def write(self) -> list[Path]:
        """Fit every version's file to its source, and add the current one's where it is whole."""
        written = []
        for outputs in self.outputs:
            whole = not outputs.missing(self.version)
            present = outputs.files()
            for version in self.state.versions:
                ours = version in present and present[version].is_file()
                if ours or (version == self.version and whole and version not in present):
                    written.append(outputs.write(version))
            self.state.settled[outputs.corpus.name] = outputs.stamp() if whole else ""
        self.journal.save()
        return [path for path in written if path]

    def _absorb(self, outputs: Outputs, version: str, path: Path) -> None:
        state = self.state
        known = version in state.versions
        if not path.is_file() or not (known or is_ours(version, self.settings.version)):
            return
        if outputs.absorb(version, path) and not known:
            state.versions = natsorted([*state.versions, version])
            if version == self.version:
                # Only a probe can tell whether the engine still gives this version.
                state.recipe, state.address, state.probed_at = self.recipe, self.address, None

    def _on_disk(self) -> bool:
        return any(self.version in outputs.files() for outputs in self.outputs)

    def _is_as_declared(self) -> bool:
        return self.state.recipe == self.recipe and bears_label(self.version, self.settings.version)


def tracks(project: Project, read_only: bool = False) -> Iterator[TranslationTask]:
    live = {name: own for name, own in project.settings.engines.items() if own.live_kind}
    sources = [Source(corpus, project) for corpus in project.corpora.values() if live]
    for engine, settings in live.items():
        try:
            pairs = _pairs(engine, settings, sources, [*project.corpora, *project.faults])
        except ServiceError as error:
            raise InputError(
                f"in [engines.{engine}]: {error}", project.folder / SETTINGS_FILE
            ) from error
        for pair, own in pairs.items():
            yield TranslationTask(project, engine, pair, own, read_only)


def _pairs(
    engine: str, settings: EngineSettings, sources: list[Source], corpora: list[str]
) -> dict[Pair, list[Source]]:
    """The sources that an engine is to translate, by their pair of languages."""
    if not re.fullmatch(r"\w([\w +-]|\.(?!\.))*", engine):
        raise ServiceError(
            "a live engine's name goes into file names: use letters, digits, - and _"
        )
    patterns = ("*",) if settings.corpora is None else settings.corpora
    for pattern in patterns:
        if not any(_matches(name, pattern) for name in corpora):
            raise ServiceError(unknown_name("corpus", pattern, corpora))
    pairs: dict[Pair, list[Source]] = {}
    for source in sources:
        corpus = source.corpus
        if any(_matches(corpus.name, pattern) for pattern in patterns):
            pair = Pair(corpus.source_language, corpus.target_language)
            pairs.setdefault(pair, []).append(source)
    targets = sorted({base_language(pair.target) for pair in pairs})
    told = "{target" in " ".join([*settings.arguments, settings.prompt or ""]) or settings.languages
    if len(targets) > 1 and settings.corpora is None and not (settings.is_service or told):
        raise ServiceError(
            f"nothing tells it whether to write {' or '.join(targets)}; "
            f'add corpora = ["*-{targets[0]}"], or ["*"] if it can tell'
        )
    return pairs


def _matches(corpus: str, pattern: str) -> bool:
    return fnmatchcase(corpus.casefold(), pattern.casefold())


def _is_readable(source: Source) -> bool:
    try:
        return bool(source.texts)
    except InputError:
        return False
