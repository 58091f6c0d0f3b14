import random
from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from natsort import natsorted

from mtassay.engines.probe import has_changed
from mtassay.engines.schedule import is_due
from mtassay.engines.versions import is_generated_name, matches_label, next_version
from mtassay.project.translation.planning import PROBE_SAMPLES as SAMPLES
from mtassay.services.errors import ServiceError

TODAY = date(2026, 3, 9)


def sample(chance, noise, changed=0):
    """50 translations. Each word varies by chance; `changed` of them have three new words."""
    return [
        " ".join(
            f"{'new' if line < changed and word < 3 else 'w'}{word}"
            + (str(chance.randrange(3)) if chance.random() < noise else "")
            for word in range(15)
        )
        for line in range(50)
    ]


@pytest.mark.parametrize("noise", [0.01, 0.1, 0.6])
def test_variation_is_not_change(noise):
    chance = random.Random(noise)
    nights = ([sample(chance, noise) for _ in range(1 + SAMPLES)] for _ in range(40))
    assert not any(has_changed(stored, fresh) for stored, *fresh in nights)


@pytest.mark.parametrize(("noise", "changed"), [(0, 7), (0.01, 12), (0.1, 35)])
def test_change_shows_through_variation(noise, changed):
    chance = random.Random(noise)
    fresh = [sample(chance, noise, changed) for _ in range(SAMPLES)]
    assert has_changed(sample(chance, noise), fresh)


@pytest.mark.parametrize(
    ("taken", "label", "name"),
    [
        ([], None, "2026-03-09"),
        ([""], None, "2026-03-09"),
        (["2026-03-09"], None, "2026-03-09.2"),
        (["2026-03-09.9", "2026-03-09"], None, "2026-03-09.10"),
        (["v9", "v10"], None, "v10.2026-03-09"),
        (["v10.2026-01-01"], None, "v10.2026-03-09"),
        (["2030-01-01"], None, "2030-01-01.2"),
        (["v9"], "v10", "v10"),
        (["v10"], "v10", "v10.2026-03-09"),
    ],
)
def test_version_names(taken, label, name):
    assert next_version(taken, label, TODAY) == name


def test_a_label_that_would_sort_as_older_is_refused():
    with pytest.raises(ServiceError, match="sort before v2"):
        next_version(["v2"], "v1", TODAY)


@given(
    st.sampled_from([None, "v2", "2026-03-09", "3.1"]),
    st.lists(st.integers(-3, 3), min_size=1, max_size=8),
)
def test_versions_sort_as_they_were_made_whatever_the_clock(label, days):
    made = []
    for day in days:
        made.append(next_version(made, label, TODAY + timedelta(day)))
    assert made == natsorted(set(made))
    assert all(is_generated_name(name, label) and matches_label(name, label) for name in made)


def test_a_probe_is_due_after_a_tick_in_the_schedules_zone():
    last = datetime(2026, 1, 1, 1, 30, tzinfo=UTC)
    assert is_due("0 3 * * *", "Europe/Prague", last, last + timedelta(minutes=30))
    assert not is_due("0 3 * * *", "UTC", last, last + timedelta(minutes=30))
    assert is_due("@daily", "UTC", last, last + timedelta(days=9))
