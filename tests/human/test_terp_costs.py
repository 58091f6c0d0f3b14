from mtassay.human.terp_costs import _keep_classes_usable
from mtassay.metrics.settings import EditCosts


def test_no_tuned_cost_makes_a_class_vanish():
    costs = _keep_classes_usable(EditCosts(mis=0.6, ext=0, lex=0.9, inf=1, reo=0.7, syn=0.3))
    assert costs == EditCosts(mis=0.6, ext=0.05, lex=0.64, inf=0.63, reo=0.64, syn=0.3)
