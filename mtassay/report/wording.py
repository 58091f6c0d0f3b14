"""Formats captions, scores and p-values for the report."""

import re
from collections.abc import Mapping
from typing import Any

from mtassay.answers.phrases import reference_name

_SMALLEST_P = 0.001
P_COLUMN = re.compile(r"^p_|_p$|_p_value$")


def axis_title(metric_row: Mapping[str, Any]) -> str:
    """A metric row as an axis title, such as "TER (lower is better)"."""
    direction = "higher" if metric_row["higher_is_better"] else "lower"
    return f"{metric_row['label']} ({direction} is better)"


def caption(metric_row: Mapping[str, Any]) -> str:
    reference = metric_row["reference"]
    against = f" against {reference_name(reference)}" * (reference != "none")
    return f"{axis_title(metric_row)}{against}: {metric_row['signature']}"


def p_value(p: float) -> str:
    """ "p = 0.012" or "p < 0.001", with no-break spaces."""
    parts = ("<", str(_SMALLEST_P)) if p < _SMALLEST_P else ("=", f"{p:.3f}")
    return "\N{NO-BREAK SPACE}".join(("p", *parts))
