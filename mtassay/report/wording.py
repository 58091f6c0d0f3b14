"""Formats references' names, captions, scores, p-values and lists for the report."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_SMALLEST_P = 0.001
P_COLUMN = re.compile(r"^p_|_p$|_p_value$")
_NAMED_IN_A_LIST = 4
_REFERENCE_NAMES = {
    "all": "all human references",
    "post_edit": "each engine's post-edit",
    "none": "the source alone",
}


def reference_name(reference: str) -> str:
    return _REFERENCE_NAMES.get(reference, f"the reference “{reference}”")


def axis_title(metric_row: Mapping[str, Any]) -> str:
    """A metric row as an axis title, such as "TER (lower is better)"."""
    direction = "higher" if metric_row["higher_is_better"] else "lower"
    return f"{metric_row['label']} ({direction} is better)"


def caption(metric_row: Mapping[str, Any]) -> str:
    reference = reference_name(metric_row["reference"])
    return f"{axis_title(metric_row)} against {reference}: {metric_row['signature']}"


def number(value: float, decimals: int = 2, sign: str = "") -> str:
    return f"{value:{sign}.{decimals}f}".replace("-", "−")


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
