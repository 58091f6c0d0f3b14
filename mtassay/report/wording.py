"""Formats metrics' and references' names, captions, scores, p-values and lists for the report."""

import re
from collections.abc import Sequence

from mtassay.metrics.registry import all_metrics, metric_class
from mtassay.report.results import Row

_SMALLEST_P = 0.001
P_COLUMN = re.compile(r"^p_|_p$|_p_value$")
_NAMED_IN_A_LIST = 4
_REFERENCE_NAMES = {
    "all": "all human references",
    "post_edit": "each engine's post-edit",
    "none": "the source alone",
}


def metric_label(metric: str) -> str:
    # A warehouse may hold scores of a plug-in that is no longer installed.
    return metric_class(metric).label if metric in all_metrics() else metric.upper()


def reference_name(reference: str) -> str:
    return _REFERENCE_NAMES.get(reference, f"the reference “{reference}”")


def axis_title(metric_row: Row) -> str:
    """A metric row as an axis title, such as "TER (lower is better)"."""
    direction = "higher" if metric_row["higher_is_better"] else "lower"
    return f"{metric_label(metric_row['metric'])} ({direction} is better)"


def caption(metric_row: Row) -> str:
    reference = reference_name(metric_row["reference"])
    return f"{axis_title(metric_row)} against {reference}: {metric_row['signature']}"


def decimals(metric: str) -> int:
    return metric_class(metric).decimals() if metric in all_metrics() else 2


def score(value: float, metric: str, sign: str = "") -> str:
    return f"{value:{sign}.{decimals(metric)}f}".replace("-", "−")


def p_value(p: float) -> str:
    """ "p = 0.012" or "p < 0.001", with no-break spaces."""
    parts = ("<", str(_SMALLEST_P)) if p < _SMALLEST_P else ("=", f"{p:.3f}")
    return "\N{NO-BREAK SPACE}".join(("p", *parts))


def join_names(names: Sequence[str]) -> str:
    """ "a, b and c". A long list gives the first few names and a count of the rest."""
    if len(names) > _NAMED_IN_A_LIST + 1:
        names = [*names[:_NAMED_IN_A_LIST], f"{len(names) - _NAMED_IN_A_LIST} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def pluralise(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
