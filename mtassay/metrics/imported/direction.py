"""Finding whether a file's higher scores are better: from the known scale and the other evidence.

Where these disagree or say nothing, it stops and names the setting. People's scores are checked
against the same evidence, but they may rightly disagree with it, so that alone stops nothing.
"""

import logging
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from mtassay.core.arrays import Floats
from mtassay.core.corpus import ScoreFile
from mtassay.core.errors import InputError
from mtassay.metrics.imported.families import Family, family_of
from mtassay.metrics.imported.metric import Form

log = logging.getLogger(__name__)

# Regression models overshoot their scale: by this share of it, and on a few segments by more.
_SLACK = 0.05
_MAX_OUTSIDE = 0.1
# Two metrics clearly agree, or disagree, beyond this correlation and this many standard errors.
_MIN_CORRELATION = 0.1
_MIN_Z = 3.5
# Penalties: a tenth of them lie under this share of the top score, and the lowest third of their
# range holds this many times as many as the highest.
_NEAR_ZERO = 0.1
_PILE_RATIO = 3
# Ratings seldom have that shape, and follow metrics only loosely, so less is enough against them.
_RATINGS_Z = 2.0


def fitting_forms(family: Family | None, values: Floats) -> list[Form]:
    """The forms whose scale holds the values best: none, one, or both signs if all are near 0."""
    if family is None or not len(values):
        return []
    # Papers give COMET in percent. Small values are more likely another metric's errors.
    in_percent = family.scale[1] == 1 and np.median(values) > 25
    outside = {}
    for factor in (100,) if in_percent else (1, -1):
        low, high = sorted(end * factor + 0.0 for end in family.scale)
        slack = _SLACK * (high - low)
        form = Form(family.higher_is_better == (factor > 0), (low, high), factor)
        outside[form] = np.mean((values < low - slack) | (values > high + slack))
    least = min(*outside.values(), _MAX_OUTSIDE)
    return [form for form, share in outside.items() if share == least]


def settle_forms(
    scores: Mapping[ScoreFile, pd.Series],
    evidence: Mapping[str, pd.Series],
    doubtful: Mapping[str, pd.Series] | None = None,
) -> dict[ScoreFile, Form]:
    """Each file's form. All scores are indexed by `system` and `segment`.

    `evidence` holds other scores of the same translations by their labels, higher being better.
    Those in `doubtful` may run the other way, so they count only where nothing else does.
    """
    fitting = {file: _forms_of_file(file, values) for file, values in scores.items()}
    oriented = {
        file.name: scores[file] * (1 if forms[0].higher_is_better else -1)
        for file, forms in fitting.items()
        if len(forms) == 1
    }
    settled = {}
    for file, values in scores.items():
        others = {**evidence, **{name: s for name, s in oriented.items() if name != file.name}}
        votes = {label: agreement(values, other) for label, other in others.items()}
        if doubtful and file.name not in oriented and not any(votes.values()):
            votes = {label: agreement(values, other) for label, other in doubtful.items()}
        settled[file] = _settle(file, values, fitting[file], votes)
    return settled


def look_like_penalties(values: pd.Series) -> bool:
    """Whether none is negative, and they pile up at or near zero and thin out above it."""
    if values.empty or values.min() < 0:
        return False
    # Not the maximum: one mistyped score would make all the others look small.
    top = values.quantile(0.99) or values.max()
    low, high = (values <= top / 3).mean(), (values > 2 * top / 3).mean()
    return bool(values.quantile(0.1) < _NEAR_ZERO * top and low >= max(0.5, _PILE_RATIO * high))


def check_ratings(
    file: ScoreFile, ratings: pd.Series, evidence: Iterable[tuple[str, pd.Series]]
) -> None:
    """Stop if people's scores look like penalties, and all the clear evidence is against them.

    `ratings` are already negated if the settings say that lower is better. They and `evidence`,
    which is read only if there is a doubt, are indexed as for `settle_forms`.
    """
    stated = file.settings.higher_is_better
    if stated or (stated is None and not look_like_penalties(ratings)):
        return
    means = ratings.groupby(level=["system", "segment"]).mean()
    votes = {label: agreement(means, other, 0, _RATINGS_Z) for label, other in evidence}
    votes = {label: vote for label, vote in votes.items() if vote}
    if set(votes.values()) != {-1}:
        return
    observed = f"its {_word(stated is False)} scores go with better ones by {', '.join(votes)}"
    if stated is None:
        cause = "its scores look like penalties (none is negative, and most are near 0)"
        raise _unclear(file, f"{cause}, and {observed}")
    # The setting holds for every corpus, and this one may have been rated the usual way.
    log.warning(
        "%s: check higher_is_better under %s, as %s.", file.path.name, file.section, observed
    )


def agreement(
    first: pd.Series, second: pd.Series, correlation: float = _MIN_CORRELATION, z: float = _MIN_Z
) -> int:
    """1 if two sets of scores clearly rise together, -1 if one clearly falls, and otherwise 0."""
    ranks = pd.concat([first, second], axis=1, join="inner", ignore_index=True).rank()
    # Comparing translations of one segment takes out its length and difficulty.
    segments = ranks.groupby(level="segment")
    within = segments.ngroups < len(ranks)
    centred = ranks - (segments.transform("mean") if within else ranks.mean())
    products = (centred[0] * centred[1]).groupby(level="segment").sum().to_numpy()
    total, spread = products.sum(), np.linalg.norm(centred, axis=0).prod()
    is_clear = abs(total) > max(correlation * spread, z * np.linalg.norm(products))
    return int(np.sign(total)) if is_clear else 0


def _forms_of_file(file: ScoreFile, values: pd.Series) -> list[Form]:
    family, systems = family_of(file.name), {}
    for system, own in values.groupby(level="system"):
        if len(forms := fitting_forms(family, own.to_numpy())) == 1:
            systems[forms[0]] = system
    if len(systems) > 1:
        ranges = " and ".join(f"{name}'s run {_range(form)}" for form, name in systems.items())
        raise InputError(f"mixes signs or scales: {ranges}; write them all one way", file.path)
    return fitting_forms(family, values.to_numpy())


def _settle(file: ScoreFile, values: pd.Series, forms: list[Form], votes: dict[str, int]) -> Form:
    stated = file.settings.higher_is_better
    by_scale = forms[0].higher_is_better if len(forms) == 1 else None
    directions = {vote > 0 for vote in votes.values() if vote}
    by_evidence = directions.pop() if len(directions) == 1 else None
    voters = ", ".join(label for label, vote in votes.items() if vote)
    observed = f"its {_word(by_evidence)} scores go with better ones by {voters}"
    if stated is not None:
        if by_scale == by_evidence == (not stated):
            cause = f"higher_is_better is {str(stated).lower()}, but its scale is that of"
            raise _unclear(file, f"{cause} {_word(by_scale)} scores being better, and {observed}")
        if by_evidence == (not stated):
            log.warning("%s: check its higher_is_better, as %s.", file.name, observed)
        elif by_scale == (not stated) and by_evidence is None:
            message = "%s: check its higher_is_better, as %s scores are better on its usual scale."
            log.warning(message, file.name, _word(by_scale))
        higher = stated
    elif by_scale is not None:
        if by_evidence == (not by_scale):
            usual = f"{_word(by_scale)} is better on a scale {_range(forms[0])}"
            raise _unclear(file, f"{usual}, but {observed}")
        higher = by_scale
    elif (family := family_of(file.name)) and not forms:
        found = f"its scores run from {values.min():.3g} to {values.max():.3g}"
        raise _unclear(file, f"{found}, but those of {family.label} {_range(family)}")
    elif by_evidence is None:
        raise _unclear(file, "neither its name, its values nor the other scores show its direction")
    else:
        if not forms:
            message = "%s: %s is taken as better, as %s; confirm it with higher_is_better."
            log.warning(message, file.name, _word(by_evidence), observed)
        higher = by_evidence
    matching = (form for form in forms if form.higher_is_better == higher)
    return next(matching, Form(higher, _scale_of(values)))


def _scale_of(values: pd.Series) -> tuple[float, float]:
    """A round range that holds most values, for the decimals shown and the gate's `min_delta`."""
    size = float(10 ** np.ceil(np.log10(values.abs().quantile(0.9) / 1.5 or 1)))
    return (-size, 0) if values.median() < 0 else (0, size)


def _unclear(file: ScoreFile, cause: str) -> InputError:
    advice = f"set higher_is_better = true or false under {file.section} in mtassay.toml"
    return InputError(f"{cause}; {advice}", file.path)


def _word(higher: bool | None) -> str:
    return "higher" if higher else "lower"


def _range(scaled: Form | Family) -> str:
    return "from {:g} to {:g}".format(*scaled.scale)
