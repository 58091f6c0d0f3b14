"""The ordinal models, against R's ordinal and statsmodels' OrderedModel."""

import io
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from statsmodels.miscmodels.ordinal_model import OrderedModel

from mtassay.core.errors import NotComputable
from mtassay.human.error_impact import RankRegression
from mtassay.human.ordinal_regression import fit_ordinal
from mtassay.human.settings import TERMS, HumanSettings

CLM = """
ranks <- read.csv(file("stdin"))
fit <- ordinal::clm(factor(rank) ~ ., data = ranks)
write.csv(cbind(coef(summary(fit)), as.numeric(logLik(fit))))
"""


def simulated(segments=150, seed=0):
    """People mind mis twice as much as lex, and nothing else."""
    random, size = np.random.default_rng(seed), 4 * segments
    ranks = pd.DataFrame(random.dirichlet([6, 1, 2, 1], size), columns=["exa", "mis", "lex", "inf"])
    ranks = ranks.assign(ext=random.random(size) / 4, reo=random.random(size) / 8, syn=0.0, par=0.0)
    badness = 8 * ranks["mis"] + 4 * ranks["lex"] + random.logistic(size=size)
    rank = np.array([1, 2, 3, 5])[np.digitize(badness, [0.5, 1.5, 3])]
    return ranks.assign(corpus="c", segment=np.arange(size) // 4, rank=rank)


def models(ranks, **listed):
    return list(RankRegression(ranks).models(listed, 0.05))


def test_wine_gives_the_published_fit(shared):
    wine = pd.read_csv(shared / "oracles/wine/wine.csv")
    published = pd.read_csv(shared / "oracles/wine/published.csv")
    terms = pd.DataFrame({"temp": wine["temp"] == "warm", "contact": wine["contact"] == "yes"})
    fit = fit_ordinal(wine["rating"].to_numpy() - 1, terms, wine["judge"].to_numpy() - 1)
    assert fit.estimates == pytest.approx(published["estimate"][:-1].to_numpy(), abs=1e-4)
    assert fit.errors[:2] == pytest.approx(published["se"][:2].to_numpy(), abs=1e-4)
    assert round(fit.log_likelihood, 2) == published["estimate"].iloc[-1]


def test_wmt16_gives_the_fit_of_rs_ordinal(real):
    loading = ["Rscript", "-e", "library(ordinal)"]
    if not shutil.which("Rscript") or subprocess.run(loading, capture_output=True).returncode:
        pytest.skip("R's ordinal is not installed")
    effects, thresholds, summary = (
        real("wmt16", table).query("model == 'full'")
        for table in ("error_impact", "error_thresholds", "error_models")
    )
    rows = real("wmt16", "judgements").merge(real("wmt16", "error_counts"))
    shares = rows[effects["term"]].div(rows["reference_words"], axis=0).assign(rank=rows["rank"])
    printed = subprocess.check_output(
        ["Rscript", "-e", CLM], input=shares.to_csv(index=False), text=True
    )
    estimates, errors, _, p_values, likelihood = pd.read_csv(io.StringIO(printed)).to_numpy().T[1:]
    ours = pd.concat([thresholds, effects])
    assert ours["estimate"].tolist() == pytest.approx(estimates, abs=1e-6)
    assert ours["std_error"].tolist() == pytest.approx(errors, abs=1e-6)
    assert effects["p_value"].tolist() == pytest.approx(p_values[4:], rel=1e-3, abs=0)
    assert summary["log_likelihood"].item() == pytest.approx(likelihood[0], abs=1e-6)
    assert summary[["aliased", "absent", "ranks"]].to_numpy().tolist() == [
        ["exa", "syn, par", 9276]
    ]
    assert (effects["estimate"] > 0).all()


def test_clustered_errors_are_those_of_ordered_model():
    ranks = simulated(40)
    ranks = pd.concat([ranks, ranks[:60]], ignore_index=True)
    [ours] = [model for model in models(ranks, own=["mis", "lex"]) if model.name == "own"]
    theirs = OrderedModel(ranks["rank"], ranks[["mis", "lex"]], distr="logit")
    fit = theirs.fit(method="newton", disp=False)
    scores = pd.DataFrame(theirs.score_obs(fit.params.to_numpy())).groupby(ranks["segment"]).sum()
    bread = fit.cov_params().to_numpy()
    clustered = np.sqrt(np.diag(bread @ (scores.T @ scores).to_numpy() @ bread) * 40 / 39)
    # Its later thresholds are on another scale.
    assert ours.fit.estimates[:3] == pytest.approx(fit.params[:3].to_numpy(), abs=1e-5)
    assert ours.fit.errors[:3] == pytest.approx(fit.bse[:3].to_numpy(), rel=1e-3)
    assert ours.fit.clustered_errors[:3] == pytest.approx(clustered[:3], rel=1e-3)


def test_elimination_keeps_what_people_mind():
    regression = RankRegression(simulated())
    full, reduced = regression.models({}, 0.05)
    assert (full.aliased, full.absent) == (["exa"], ["syn", "par"])
    assert (reduced.terms, sorted(reduced.eliminated)) == (["mis", "lex"], ["ext", "inf", "reo"])
    effects = regression.effects(reduced)
    assert (effects["ci_low"] < [8, 4]).all() and (effects["ci_high"] > [8, 4]).all()
    assert regression.thresholds(reduced)["threshold"] == ["1|2", "2|3", "3|5"]


def test_random_ranks_leave_no_term():
    ranks = simulated()
    regression = RankRegression(
        ranks.assign(rank=np.random.default_rng(1).permutation(ranks["rank"]))
    )
    _, reduced = regression.models({}, 0.001)
    summary = regression.summary(reduced)
    assert summary["terms"] == [None]
    assert summary["log_likelihood"] == pytest.approx(summary["null_log_likelihood"])


def test_users_list_their_own_terms():
    full, reduced, matches = models(simulated(), reduced=["Reo", "reo"], matches=["EXA", "ext"])
    assert (full.name, reduced.terms, matches.terms) == ("full", ["reo"], ["ext", "exa"])
    assert matches.fit.estimates[1] < 0
    with pytest.raises(ValueError, match="unknown term 'miss'; the nearest known one is 'mis'"):
        HumanSettings(models={"own": ("miss",)})


def test_a_runaway_output_leaves_the_fit_alone():
    ranks = simulated()
    ranks["ext"] += ranks["rank"] / 50
    looping = ranks[ranks["rank"] == 5][:1].assign(ext=2000.0)
    before, after = (models(each)[0].fit for each in (ranks, pd.concat([ranks, looping])))
    assert after.estimates == pytest.approx(before.estimates, abs=1e-5)
    assert models(pd.concat([ranks, looping.assign(rank=1)]))[0].name == "full"


@pytest.mark.parametrize("seed", range(3))
def test_separation_gives_no_estimates(seed):
    ranks = simulated(seed=seed)
    complete = ranks.assign(reo=ranks["rank"] + ranks["reo"])
    partial = ranks.assign(reo=ranks["reo"] * (ranks["rank"] == 5) * (ranks.index < 40))
    for separated in (complete, partial):
        refusal, rest = models(separated, rest=["mis"])
        assert "does not converge" in refusal.reason
        assert rest.terms == ["mis"]
    assert "without reo" in refusal.remedy


def test_a_rare_term_separates_only_at_an_extreme_rank():
    ranks = simulated(5000)
    worst, middling = (ranks.index == ranks["rank"].eq(rank).idxmax() for rank in (5, 2))
    regression = RankRegression(ranks.assign(syn=worst / 10, par=middling / 10))
    assert regression.effects(regression.model("own", ["mis", "par"]))["p_value"][1] > 0.05
    with pytest.raises(NotComputable, match="the estimate of syn"):
        regression.model("own", ["mis", "syn"])


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        (lambda ranks: ranks[:0], "no human ranks"),
        (lambda ranks: ranks[:36], "needs 10 segments, and has 9"),
        (lambda ranks: ranks[:120:4], "needs 40 ranks, and has 30"),
        (lambda ranks: ranks.assign(rank=1), "rank is the same"),
        (lambda ranks: ranks.assign(rank=ranks.index), "over 1,000 different ranks"),
        (lambda ranks: ranks.assign(mis=np.nan), "No ranked translation has error counts"),
        (lambda ranks: ranks.assign(**dict.fromkeys(TERMS, 0.1)), "None of its terms varies"),
    ],
)
def test_too_little_is_refused(change, reason):
    with pytest.raises(NotComputable, match=reason):
        raise models(change(simulated(300)))[0]
