"""Names and numbers as a reader expects to see them."""

import re
from collections.abc import Sequence

from mtassay.metrics.registry import all_metrics, metric_class
from mtassay.report.results import Row

SMALLEST_P = 0.001
P_COLUMN = re.compile(r"^p_|_p$|_p_value$")
_NAMED_IN_A_LIST = 4
_REFERENCE_NAMES = {
    "all": "all human references",
    "post_edit": "each engine's post-edit",
    "none": "the source alone",
}


def metric_name(metric: str) -> str:
    # A warehouse may hold scores of a plug-in that is no longer installed.
    return metric_class(metric).label if metric in all_metrics() else metric.upper()


def reference_name(reference: str) -> str:
    return _REFERENCE_NAMES.get(reference, f"the reference “{reference}”")


def measure(sheet: Row) -> str:
    """A row of `metrics` as an axis's title."""
    direction = "higher" if sheet["higher_is_better"] else "lower"
    return f"{metric_name(sheet['metric'])} ({direction} is better)"


def caption(sheet: Row) -> str:
    """What must be said beside a score: the metric, its direction, the reference, the signature."""
    return f"{measure(sheet)} against {reference_name(sheet['reference'])}: {sheet['signature']}"


def decimals(metric: str) -> int:
    return metric_class(metric).decimals() if metric in all_metrics() else 2


def score(value: float, metric: str, sign: str = "") -> str:
    return f"{value:{sign}.{decimals(metric)}f}".replace("-", "−")


def p_value(p: float) -> str:
    """With spaces that do not break."""
    parts = ("<", str(SMALLEST_P)) if p < SMALLEST_P else ("=", f"{p:.3f}")
    return "\N{NO-BREAK SPACE}".join(("p", *parts))


def listed(names: Sequence[str]) -> str:
    """Names as a sentence lists them; of many names, the first few and a count."""
    if len(names) > _NAMED_IN_A_LIST + 1:
        names = [*names[:_NAMED_IN_A_LIST], f"{len(names) - _NAMED_IN_A_LIST} others"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
