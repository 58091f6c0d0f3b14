"""Deciding each comparison's gate status and its reason, after Holm's correction over corpora."""

import pandas as pd

from mtassay.gate.settings import GateSettings
from mtassay.gate.webhook import GateRow
from mtassay.statistics.corrections import holm

PASSED, WORSE, LOST, ACCEPTED, UNTESTED = "passed", "worse", "lost", "accepted", "untested"


def add_statuses(tests: pd.DataFrame, settings: GateSettings, alpha: float) -> pd.DataFrame:
    """Add the columns `p_value`, `verdict` (the gate status), `passed` and `reason`."""
    # A pin on the previous version repeats a test, which must not count twice.
    same = ["corpus", "system", "baseline"]
    family = tests.drop_duplicates(same)
    tests = tests.merge(family[same].assign(p_value=holm(family["p_raw"])), on=same, how="left")
    accepted = {name.casefold() for name in settings.accepted}
    statuses, reasons = [], []
    for test in tests.to_dict("records"):
        status, reason = _status_and_reason(test, settings, alpha)
        is_accepted = status in (WORSE, LOST) and test["system"].casefold() in accepted
        statuses.append(ACCEPTED if is_accepted else status)
        reasons.append(reason)
    passed = [status not in (WORSE, LOST) for status in statuses]
    return tests.assign(verdict=statuses, passed=passed, reason=reasons)


def _status_and_reason(test: GateRow, settings: GateSettings, alpha: float) -> tuple[str, str]:
    baseline, metric, lost = test["baseline"], test["metric"], test["lost_segments"]
    if pd.isna(baseline):
        wanted = "earlier" if test["against"] == "previous" else "such pinned"
        return UNTESTED, f"has nothing to compare with: the corpus has no {wanted} version."
    if lost > settings.max_lost:
        return LOST, f"lost {lost:,.0f} of the segments that {baseline} translates."
    if pd.isna(test["p_value"]):
        cause = f"it shares no {metric} score with {baseline}"
        return UNTESTED, f"has nothing to compare with: {cause}."
    decimals = int(test["decimals"])
    change = f"{metric} {test['baseline_score']:.{decimals}f} to {test['score']:.{decimals}f}"
    figures = f"{change}, p = {test['p_value']:.2g}"
    if test["p_value"] > alpha:
        return PASSED, f"is not significantly worse than {baseline}: {figures}."
    if test["drop"] < settings.min_delta:
        return PASSED, f"is behind {baseline} by less than min_delta: {figures}."
    return WORSE, f"is worse than {baseline}: {figures}."
