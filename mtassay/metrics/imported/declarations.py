"""Joining a corpus's score files with their settings, and finding the metric of stored scores."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from mtassay.core.corpus import Corpus, MetricSettings, ScoreFile
from mtassay.core.errors import InputError
from mtassay.metrics.base import Metric
from mtassay.metrics.imported.families import family_of
from mtassay.metrics.imported.metric import Form, Learned, imported_metric
from mtassay.metrics.registry import metric_class, registered_name, same_name

# A value of `[analysis] metric`, and kinds of evidence.
_RESERVED = ("auto", "checks", "lexical", "people", Learned.name)


def imported_name(name: str) -> str | None:
    """The name in tables of imported scores; None if mtassay's own metric must keep that name.

    Scores of a model that mtassay can run too, such as `comet`, take the place of running it.
    """
    own = registered_name(name) or next((own for own in _RESERVED if same_name(own, name)), None)
    return name if own is None else own if family_of(own) else None


def with_settings(corpus: Corpus, sections: Mapping[str, MetricSettings]) -> Corpus:
    """Give each of the corpus's score files its metric's name and its `[metrics.<name>]`."""
    files: list[ScoreFile] = []
    for file in corpus.scores:
        if (name := imported_name(file.name)) is None:
            advice = f"rename the file, as to {file.name}-imported{file.path.suffix}"
            raise InputError(f"mtassay itself uses the name '{file.name}'; {advice}", file.path)
        for other in files:
            if same_name(other.name, name):
                raise InputError(f"{other.path.name} has the same name; keep one", file.path)
        own = (settings for section, settings in sections.items() if same_name(section, name))
        files.append(replace(file, name=name, settings=next(own, file.settings)))
    return replace(corpus, scores=tuple(files))


def declared_metric(name: str, signature: str, corpora: Iterable[Corpus] = ()) -> type[Metric]:
    """The metric of some stored scores of these corpora, whether computed, imported or combined."""
    if form := Form.of(signature):
        own = (file.settings for corpus in corpora for file in corpus.scores if file.name == name)
        return imported_metric(name, form, next(own, MetricSettings()))
    return Learned if name == Learned.name else metric_class(name)


def score_basis(signature: str) -> list[str]:
    """The parts of a signature that change imported or combined scores though no text has."""
    return [field for field in signature.split("|") if field.startswith(("factor:", "members:"))]
