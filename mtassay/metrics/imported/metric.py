"""Declaring an imported metric, as a class like any other metric's, from its name and its form.

The form is found from a file's values, and travels in its scores' signature.
"""

from dataclasses import dataclass
from functools import cache
from typing import ClassVar, Self

from mtassay.core.corpus import MetricSettings
from mtassay.metrics.base import MeanMetric, Metric, sign
from mtassay.metrics.imported.families import family_of
from mtassay.metrics.imported.names import LEARNED

_IMPORTED = "scores:imported"


@dataclass(frozen=True)
class Form:
    """How a file writes a metric's scores."""

    higher_is_better: bool
    scale: tuple[float, float]
    # What the family's usual scores were multiplied by: 1, -1 or 100. None for another scale.
    factor: int | None = None

    def signature(self, references: int) -> str:
        better = "higher" if self.higher_is_better else "lower"
        fields = [_IMPORTED, f"better:{better}", "range:{:g}..{:g}".format(*self.scale)]
        return sign(references, *fields, *([f"factor:{self.factor}"] if self.factor else []))

    @classmethod
    def of(cls, signature: str) -> Self | None:
        """The form in a signature; None if those scores were not imported."""
        if _IMPORTED not in signature.split("|"):
            return None
        fields = dict(field.split(":") for field in signature.split("|"))
        low, high = map(float, fields["range"].split(".."))
        return cls(fields["better"] == "higher", (low, high), int(fields.get("factor", 0)) or None)

    def multiplier(self, other: Form) -> float:
        """What turns scores of this form into scores of the other."""
        if self.factor and other.factor:
            return other.factor / self.factor
        return 1 if self.higher_is_better == other.higher_is_better else -1


class ImportedMetric(MeanMetric):
    """The base of the classes that `imported_metric` makes. They are declared, and never run."""

    evidence = "learned"
    cost = "slow"
    form: ClassVar[Form]


class Learned(MeanMetric):
    """The combination of a corpus's learned metrics, which `combination` computes."""

    name = LEARNED
    label = "Learned"
    higher_is_better = True
    evidence = "learned"
    priority = 100
    cost = "slow"


@cache
def imported_metric(name: str, form: Form, settings: MetricSettings) -> type[Metric]:
    family = family_of(name)
    declared = {
        "name": name,
        "label": settings.label or (family.label if family else name),
        "form": form,
        "higher_is_better": form.higher_is_better,
        "scale": form.scale,
        "priority": family.priority if family else 0,
    }
    if family and family.standardisation and form.factor:
        mean, deviation = family.standardisation
        declared["standardisation"] = mean * form.factor, deviation * abs(form.factor)
    return type(name, (ImportedMetric,), declared)


def conversion(signature: str, metric: type[Metric]) -> float:
    """What to multiply scores of this signature by, to pool them with the metric's as declared."""
    form = Form.of(signature)
    if form is None:
        return 1
    if issubclass(metric, ImportedMetric):
        return form.multiplier(metric.form)
    return form.multiplier(Form(metric.higher_is_better, metric.scale, 1))
