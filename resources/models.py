"""The Stanza tagger and the model metrics, each looked up once in a run, and their versions."""

from collections.abc import Callable
from pathlib import Path
from threading import Lock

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

    def tagger_versions(self, *languages: str) -> object:
        return [_identity(self.tagger, language, self.local_only) for language in languages]

    def metric_versions(self) -> object:
        found = [_identity(self.metric, name, self.local_only) for name in self.metrics]
        # A model that is yet to be downloaded has no hash, and detecting the float precision is
        # slow. So the settings and the GPU behind them count too.
        return found, self.requested, self.project.settings.models, gpu_environment()

    def tagger_paths(self) -> list[Path]:
        if not (self.settings.is_on("stanza") and hub.is_installed("stanza")):
            return []
        named = self.settings.stanza
        return [
            hub.watched_path(named) if isinstance(named, str) else stanza_files.default_folder()
        ]

    def metric_paths(self) -> list[Path]:
        classes = [self._classes[name] for name in self.metrics]
        return [
            path for each in classes for path in each.model_paths(self.settings, self.local_only)
        ]

    def has_judgements(self, corpus: str) -> bool:
        """Whether a judge will need the models' features. This decides only when they are made."""
        return self.project.corpora[corpus].judgements is not None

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


def _model_or_error[Model](find: Callable[[], Model]) -> Model | NotComputable:
    try:
        return find()
    except NotComputable as error:
        return error


def _identity(find: Callable[[str, WorkOptions], Pretrained], name: str, work: WorkOptions) -> str:
    found = _model_or_error(lambda: find(name, work))
    return f"{name}: {found}" if isinstance(found, NotComputable) else found.identity
