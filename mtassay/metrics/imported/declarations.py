"""Finds the metric of stored scores from their name and signature."""

from collections.abc import Iterable

from mtassay.core.corpus import Corpus, MetricSettings
from mtassay.metrics.base import Metric
from mtassay.metrics.imported.metric import Form, Learned, imported_metric
from mtassay.metrics.registry import metric_class


def declared_metric(name: str, signature: str, corpora: Iterable[Corpus] = ()) -> type[Metric]:
    """The metric of some stored scores of these corpora, whether computed, imported or combined."""
    if form := Form.of(signature):
        own = (file.settings for corpus in corpora for file in corpus.scores if file.name == name)
        return imported_metric(name, form, next(own, MetricSettings()))
    return Learned if name == Learned.name else metric_class(name)


def score_basis(signature: str) -> list[str]:
    """The parts of a signature that change imported or combined scores though no text has."""
    return [field for field in signature.split("|") if field.startswith(("factor:", "members:"))]
