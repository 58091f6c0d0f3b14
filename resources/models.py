"""Resources that provide the Stanza tagger and the model metrics, each looked up once in a run."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock
from typing import ClassVar

from pydantic import PrivateAttr

from mtassay.core.corpus import Corpus
from mtassay.core.errors import NotComputable
from mtassay.core.memo import Memo
from mtassay.metrics.learned.base import ModelMetric
from mtassay.metrics.registry import all_metrics, metric_class
from mtassay.models import hub, stanza_files
from mtassay.models.pretrained import Effort, Pretrained, WorkOptions
from mtassay.models.runtime import gpu_environment
from mtassay.models.tagging import Tagger
from mtassay.project.project import Project
from resources.cluster import Compute, DaskWorkers
from resources.versioned import VersionedResource


class Models:
    """A project's models. Failures are cached too, or each engine would wait for a dead hub."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.settings = project.settings.models.resolve_paths(project.folder)
        named = project.settings.scoring.metrics
        wanted = {*(named or ()), project.settings.analysis.metric}
        classes = {name: metric_class(name) for name in all_metrics()}
        self._classes = {name: c for name, c in classes.items() if issubclass(c, ModelMetric)}
        self.requested = [name for name in self._classes if name in wanted]
        self.metrics = [
            name
            for name, metric in self._classes.items()
            if name in wanted or (named is None and metric.is_default(self.settings))
        ]
        self._found = Memo()
        self._lock = Lock()

    def work(self, first_pass: bool, compute: Compute) -> WorkOptions:
        on_cluster = isinstance(getattr(compute, "__self__", None), DaskWorkers)
        effort = Effort.QUICK if first_pass else Effort.FULL
        return WorkOptions(
            self.project.out.cache / "models", effort, compute if on_cluster else None
        )

    @property
    def local_only(self) -> WorkOptions:
        """Allows a model to read local files, but not to download or run."""
        return WorkOptions(self.project.out.cache / "models", Effort.NONE)

    def tagger(self, language: str, work: WorkOptions) -> Tagger:
        return self._find_once(language, work, lambda: Tagger(language, self.settings, work))

    def metric(self, name: str, work: WorkOptions) -> ModelMetric:
        build = self._classes[name]
        scoring = self.project.settings.scoring
        return self._find_once(name, work, lambda: build(scoring, None, self.settings, work))

    def paths(self, name: str) -> list[Path]:
        return self._classes[name].model_paths(self.settings, self.local_only)

    def _find_once[Model: Pretrained](
        self, name: str, work: WorkOptions, find: Callable[[], Model]
    ) -> Model:
        if work.effort is Effort.NONE:
            return find()
        with self._lock:
            found = self._found(name, lambda: _model_or_error(find))
        if isinstance(found, NotComputable):
            raise found
        return found


class _ProvidesModels:
    """A mixin, because every subclass of `VersionedResource` is registered as a resource."""

    _models: Models | None

    def provide(self, project: Project, corpus: Corpus | None = None) -> Models:
        if self._models is None or self._models.project is not project:
            self._models = Models(project)
        return self._models


class TaggerResource(_ProvidesModels, VersionedResource):
    """Stanza's models for each language, from its hub or from the folder named in the settings."""

    name: ClassVar[str] = "tagger"
    _models: Models | None = PrivateAttr(None)

    def cache_key(self, project: Project, corpus: Corpus) -> object:
        models = self.provide(project)
        languages = (corpus.source_language, corpus.target_language)
        return [_identity(models.tagger, language, models.local_only) for language in languages]

    def watched_paths(self, project: Project) -> list[Path]:
        settings = self.provide(project).settings
        if not (settings.is_on("stanza") and hub.is_installed("stanza")):
            return []
        named = isinstance(settings.stanza, str)
        return [hub.watched_path(str(settings.stanza)) if named else stanza_files.default_folder()]


class ModelMetricsResource(_ProvidesModels, VersionedResource):
    """COMET, BERTScore and LaBSE, as far as the settings ask for them."""

    name: ClassVar[str] = "model_metrics"
    _models: Models | None = PrivateAttr(None)

    def cache_key(self, project: Project, corpus: Corpus) -> object:
        models = self.provide(project)
        # Detecting the float precision is slow, so the key holds the settings and GPU behind it.
        found = [_identity(models.metric, name, models.local_only) for name in models.metrics]
        # A model that is yet to be downloaded has no hash, so the settings must be there too.
        return found, models.requested, project.settings.models, gpu_environment()

    def watched_paths(self, project: Project) -> list[Path]:
        models = self.provide(project)
        return [path for name in models.metrics for path in models.paths(name)]


def _model_or_error[Model](find: Callable[[], Model]) -> Model | NotComputable:
    try:
        return find()
    except NotComputable as error:
        return error


def _identity(find: Callable[[str, WorkOptions], Pretrained], name: str, work: WorkOptions) -> str:
    found = _model_or_error(lambda: find(name, work))
    return f"{name}: {found}" if isinstance(found, NotComputable) else found.identity
