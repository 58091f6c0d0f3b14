import pytest

from mtassay.services.budget import DEFAULT_BUDGET, Budget
from mtassay.services.errors import ServiceError


def test_a_request_is_granted_whole_or_not_at_all():
    budget = Budget(10)
    assert [budget.grant(size, paid=False) for size in (6, 5, 4)] == [True, False, True]
    with pytest.raises(ServiceError, match=r"0 are left .* raise the_limit"):
        budget.reserve(1, paid=False, setting="the_limit")


def test_the_default_budget_caps_only_what_is_paid():
    assert Budget(None).grant(DEFAULT_BUDGET + 1, paid=False)
    assert not Budget(None).grant(DEFAULT_BUDGET + 1, paid=True)
