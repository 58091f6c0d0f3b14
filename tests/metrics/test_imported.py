"""Imported metrics' names, their direction, and their combination."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mtassay.core.corpus import MetricSettings, ScoreFile
from mtassay.core.errors import InputError
from mtassay.metrics.imported.combination import combine, learned_rows
from mtassay.metrics.imported.direction import agreement, settle_forms
from mtassay.metrics.imported.families import family_of
from mtassay.metrics.imported.metric import Form, imported_metric

INDEX = pd.MultiIndex.from_product([list("abcd"), range(1, 201)], names=["system", "segment"])
QUALITY = pd.Series(np.random.default_rng(0).beta(8, 2, len(INDEX)), INDEX)
NOISE = pd.Series(np.random.default_rng(1).random(len(INDEX)), INDEX)
CHRF = {"chrF": 70 * QUALITY + 30 * NOISE}
ERRORS = 25 * (1 - QUALITY)


def form_of(name, scores, evidence=None, stated=None):
    file = ScoreFile(name, Path(f"{name}.csv"), MetricSettings(stated))
    return settle_forms({file: scores}, evidence or {})[file]


@pytest.mark.parametrize(
    ("name", "label", "needs_reference"),
    [
        ("comet22", "COMET-22", True),
        ("Unbabel_wmt22-comet-da", "COMET-22", True),
        ("wmt23-cometkiwi-da-xxl", "CometKiwi-23-XXL", False),
        ("XCOMET-XXL", "xCOMET-XXL", True),
        ("XCOMET-QE-Ensemble", "xCOMET-QE-Ensemble", False),
        ("metricx23-qe", "MetricX-23-QE", False),
        ("metricx-24-hybrid-xl-v2p6-bfloat16", "MetricX-24-Hybrid-XL", True),
        ("GEMBA_MQM", "GEMBA-MQM", False),
        ("gemba-esa", "GEMBA-ESA", False),
        ("BLEURT-20", "BLEURT-20", True),
    ],
)
def test_usual_spellings_are_known(name, label, needs_reference):
    family = family_of(name)
    assert (family.label, family.needs_reference) == (label, needs_reference)


@pytest.mark.parametrize("name", ["cometoid22-wmt22", "comet-errors", "my-metricx", "prism"])
def test_a_name_that_only_resembles_a_known_one_is_unknown(name):
    assert family_of(name) is None


@pytest.mark.parametrize(
    ("name", "scores", "expected"),
    [
        ("metricx24", ERRORS, Form(False, (0, 25), 1)),
        ("metricx24", 0.3 - ERRORS, Form(True, (-25, 0), -1)),
        ("gemba-mqm", ERRORS.round(), Form(False, (0, 25), -1)),
        ("comet22", 100 * QUALITY, Form(True, (0, 100), 100)),
    ],
)
def test_the_known_scale_gives_the_direction(name, scores, expected):
    assert form_of(name, scores) == form_of(name, scores, CHRF) == expected
    assert Form.of(expected.signature(1)) == expected


@pytest.mark.parametrize(("name", "scale"), [("mine", 1), ("metricx24", 0.05)])
@pytest.mark.parametrize("sign", [1, -1])
def test_where_the_scale_is_silent_the_other_evidence_gives_the_direction(name, scale, sign):
    assert form_of(name, sign * scale * ERRORS, CHRF).higher_is_better == (sign < 0)


@pytest.mark.parametrize(
    ("name", "scores", "evidence", "cause"),
    [
        ("mine", QUALITY, None, "neither its name"),
        ("mine", NOISE, {"chrF": QUALITY}, "neither its name"),
        ("mine", QUALITY, {"one": QUALITY, "other": ERRORS}, "neither its name"),
        ("metricx24", ERRORS / 25, None, "neither its name"),
        ("metricx24", 25 - ERRORS, CHRF, "its higher scores go with better ones by chrF"),
        ("comet22", 1 - QUALITY, CHRF, "its lower scores go with better ones by chrF"),
        ("comet22", ERRORS, CHRF, "but those of COMET-22 from 0 to 1"),
    ],
)
def test_an_unclear_direction_stops_until_the_setting_gives_it(name, scores, evidence, cause):
    with pytest.raises(InputError, match=rf"{cause}.*higher_is_better.*\[metrics.{name}\]"):
        form_of(name, scores, evidence)
    higher = scores.corr(QUALITY) > 0
    assert form_of(name, scores, evidence, bool(higher)).higher_is_better == higher


def test_a_setting_that_contradicts_everything_is_not_followed_silently(caplog):
    with pytest.raises(InputError, match="higher_is_better is true, but"):
        form_of("metricx24", ERRORS, CHRF, stated=True)
    assert form_of("mine", ERRORS, CHRF, stated=True).higher_is_better
    assert "check its higher_is_better" in caplog.text


def test_one_engine_with_the_other_sign_is_refused():
    mixed = ERRORS.mask(INDEX.get_level_values("system") == "c", -ERRORS)
    with pytest.raises(InputError, match="c's run from -25 to 0"):
        form_of("metricx24", mixed, stated=False)


def test_unrelated_scores_seldom_seem_to_agree(rng):
    votes = [agreement(QUALITY[:30], pd.Series(rng.random(30), INDEX[:30])) for _ in range(100)]
    assert not any(votes)


def learned(scores):
    files = {ScoreFile(name, Path(name)): values for name, values in scores.items()}
    forms = settle_forms(files, {})
    return combine({imported_metric(f.name, forms[f], f.settings): files[f] for f in files})


def test_a_learned_score_depends_neither_on_other_engines_nor_on_a_members_form():
    whole = learned({"comet22": QUALITY, "metricx24": ERRORS})
    alone = learned({"comet22": 100 * QUALITY[:200], "metricx24": -ERRORS[:150]})
    assert alone.to_numpy() == pytest.approx(whole[:150].to_numpy())


def test_our_own_comet_is_a_member_on_the_primary_reference_and_labse_is_none():
    imported = Form(False, (0, 25), 1).signature(1)
    scores = pd.DataFrame(
        [
            ("comet", "refA", "model:x", 0.1),
            ("comet", "refB", "model:x", 0.92),
            ("labse", "none", "model:y", 0.1),
            ("metricx24", "refB", imported, 2.5),
        ],
        columns=["metric", "reference", "signature", "score"],
    ).assign(system="a", segment=1, reference_words=5)
    (row,) = learned_rows(scores, "refB").to_dict("records")
    # One standard deviation above the mean, and the mean itself.
    assert (row["score"], row["reference"]) == (pytest.approx(55), "refB")
    assert "members:comet+metricx24" in row["signature"]
    assert learned_rows(scores, "refA") is None


def wmt23_pairs(shared, names, own_constants):
    """For each pair of engines, whether `learned` orders it as people's means do."""
    folders = sorted((shared / "wmt23/corpora").iterdir())
    scores = [
        {n: pd.read_csv(f / f"scores/{n}.csv").set_index(INDEX.names)["score"] for n in names}
        for f in folders
    ]
    for folder, own, other in zip(folders, scores, reversed(scores), strict=True):
        combined = learned(own) if own_constants else sum(own[n] / other[n].std() for n in names)
        ours = combined.groupby("system").mean()
        people = pd.read_csv(folder / "judgements.csv").groupby("system")["score"].mean()
        for a, b in combinations(ours.index, 2):
            yield (ours[a] - ours[b]) * (people[a] - people[b]) > 0


@pytest.mark.parametrize("shipped", [True, False], ids=["shipped", "from the other corpus"])
@pytest.mark.parametrize(
    ("names", "least"),
    [
        (["cometkiwi", "metricx23-qe", "gemba-mqm", "comet22", "metricx23", "xcomet-xxl"], 0.95),
        (["cometkiwi", "metricx23-qe", "gemba-mqm"], 0.9),
    ],
)
def test_learned_orders_wmt23s_engines_as_people_do(shared, names, least, shipped):
    pairs = list(wmt23_pairs(shared, names, shipped))
    assert len(pairs) == 132
    assert np.mean(pairs) >= least
