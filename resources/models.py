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


class _Lookups:
    """Finds each model once. Failures are kept too, or each engine would wait for a dead hub."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.settings = project.settings.models.resolve_paths(project.folder)
        # Allows a model to read local files, but not to download or run.
        self.local_only = WorkOptions(project.out.cache / "models", Effort.NONE)
        self._found = Memo()
        self._lock = Lock()

    def work(self, first_pass: bool, compute: Compute) -> WorkOptions:
        on_cluster = isinstance(getattr(compute, "__self__", None), DaskWorkers)
        effort = Effort.QUICK if first_pass else Effort.FULL
        return WorkOptions(
            self.project.out.cache / "models", effort, compute if on_cluster else None
        )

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


class Taggers(_Lookups):
    """Stanza's models for each language, from its hub or from the folder named in the settings."""

    def tagger(self, language: str, work: WorkOptions) -> Tagger:
        return self._find_once(language, work, lambda: Tagger(language, self.settings, work))

    def versions(self, *languages: str) -> object:
        return [_identity(self.tagger, language, self.local_only) for language in languages]

    def paths(self) -> list[Path]:
        if not (self.settings.is_on("stanza") and hub.is_installed("stanza")):
            return []
        if isinstance(named := self.settings.stanza, str):
            return [hub.watched_path(named)]
        return [stanza_files.default_folder()]


class Models(_Lookups):
    """COMET, BERTScore and LaBSE, as far as the settings ask for them."""

    def __init__(self, project: Project) -> None:
        super().__init__(project)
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

    def metric(self, name: str, work: WorkOptions) -> ModelMetric:
        build = self._classes[name]
        scoring = self.project.settings.scoring
        return self._find_once(name, work, lambda: build(scoring, None, self.settings, work))

    def versions(self) -> object:
        found = [_identity(self.metric, name, self.local_only) for name in self.metrics]
        # A model that is yet to be downloaded has no hash, and detecting the float precision is
        # slow. So the settings and the GPU behind them count too.
        return found, self.requested, self.project.settings.models, gpu_environment()

    def paths(self) -> list[Path]:
        classes = [self._classes[name] for name in self.metrics]
        return [path for c in classes for path in c.model_paths(self.settings, self.local_only)]

    def has_judgements(self, corpus: str) -> bool:
        """Whether a judge will need the models' features. This decides only when they are made."""
        return self.project.corpora[corpus].judgements is not None


def _model_or_error[Model](find: Callable[[], Model]) -> Model | NotComputable:
    try:
        return find()
    except NotComputable as error:
        return error


def _identity(find: Callable[[str, WorkOptions], Pretrained], name: str, work: WorkOptions) -> str:
    found = _model_or_error(lambda: find(name, work))
    return f"{name}: {found}" if isinstance(found, NotComputable) else found.identity
