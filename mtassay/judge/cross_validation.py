"""Running one experiment, and comparing those that have run."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from mtassay.core.arrays import Flags, Floats
from mtassay.core.progress import progress
from mtassay.judge.dataset import CROSS_VALIDATION, SPLIT, PairDataset, require_enough
from mtassay.judge.evaluation import INTERVAL, agreement, changes
from mtassay.judge.models.model import Model, learner_of, measures_read, train
from mtassay.judge.settings import BASELINES, DEFAULT, FUSED, Experiment, JudgeSettings

type Row = dict[str, object]
VALIDATIONS = (CROSS_VALIDATION, SPLIT)
# Importances come from at most so many held-out pairs.
SHUFFLED_PAIRS = 4000


@dataclass(frozen=True)
class CrossValidationResult:
    experiment: Experiment
    study: PairDataset
    # For each validation, every pair's margin from a model that never saw it; NaN if not tested.
    margins: dict[str, Floats] = field(default_factory=dict)
    # For each validation, the pairs that each round tested, and its model.
    rounds: dict[str, list[tuple[Flags, Model]]] = field(default_factory=dict)

    @property
    def options(self) -> Row:
        experiment = self.experiment
        vectors = experiment.embeddings.name if experiment.embeddings else "learnt"
        return {
            "model": experiment.model,
            "engines": " v ".join(experiment.engines or ["all"]),
            "embeddings": vectors if experiment.model == FUSED else None,
            "features": ", ".join(experiment.groups),
            "smote": experiment.smote,
            "selection": experiment.selection,
            "pca": experiment.pca,
        }


def run_trial(
    study: PairDataset,
    experiment: Experiment,
    settings: JudgeSettings,
    device: str = "auto",
    validations: Sequence[str] = VALIDATIONS,
) -> CrossValidationResult:
    """Validate an experiment's model on a study, which must hold only the experiment's engines."""
    require_enough(study.pairs, settings)
    trial, lesson = CrossValidationResult(experiment, study), study.lesson
    tests = [(name, rows) for name in validations for rows in study.held_out(name, settings.seed)]
    if learner := experiment.model not in BASELINES and learner_of(experiment.model, device):
        read = measures_read(learner, experiment, study.examples.measures)
        lesson = replace(lesson, examples=study.examples.only(read))
    for validation, tested in progress(tests, label=experiment.label, unit="folds"):
        margins = trial.margins.setdefault(validation, np.full(len(tested), np.nan))
        if not learner:
            margins[tested] = study.examples.lead(experiment.model)[tested]
            continue
        model = train(learner, lesson.at(~tested), experiment, settings)
        margins[tested] = model.margins(lesson.examples.at(tested))
        # The folds' models serve only the default's preferences, and a network's are large.
        if validation == SPLIT or experiment.model == DEFAULT:
            trial.rounds.setdefault(validation, []).append((tested, model))
    return trial


def evaluation(trial: CrossValidationResult) -> Iterator[Row]:
    """The model's rows of judge_evaluation, and the baselines' on the same pairs."""
    for validation, margins in trial.margins.items():
        tested = ~np.isnan(margins)
        pairs = trial.study.pairs[tested]
        models = {name: trial.study.examples.lead(name)[tested] for name in BASELINES}
        for model, predicted in ({trial.experiment.model: margins[tested]} | models).items():
            change = changes(pairs, predicted, models["chrf"])
            yield {
                "model": model,
                "validation": validation,
                "pairs": len(pairs),
                "unit": trial.study.unit,
                **agreement(pairs, predicted),
                **{f"tau_gain{end}": change[f"kendall_tau_change{end}"] for end in INTERVAL},
                "beats_chrf": change["kendall_tau_change_low"] > 0,
            }


def verdict(row: Row) -> str:
    """A row of `evaluation` in words."""
    outcome = "beats" if row["beats_chrf"] else "does not clearly beat"
    return (
        f"The judge {outcome} chrF: on {row['pairs']:,} held-out pairs its Kendall tau is "
        f"{row['kendall_tau']:.3f}, a gain of {row['tau_gain']:+.3f} "
        f"(95% interval {row['tau_gain_low']:+.3f} to {row['tau_gain_high']:+.3f})."
    )


def importances(trial: CrossValidationResult, seed: int) -> Iterator[Row]:
    """How much worse the 70/30 split's model does when a measure is shuffled among its pairs."""
    for tested, model in trial.rounds.get(SPLIT, []):
        random = np.random.default_rng(seed)
        lesson = trial.study.lesson.at(random.permutation(np.flatnonzero(tested))[:SHUFFLED_PAIRS])
        examples = lesson.examples.only(model.measures)
        intact = _log_loss(model.margins(examples), lesson.labels)
        for column, measure in enumerate(model.measures):
            a, b, order = examples.a.copy(), examples.b.copy(), random.permutation(len(examples))
            a[:, column], b[:, column] = a[order, column], b[order, column]
            loss = _log_loss(model.margins(replace(examples, a=a, b=b)), lesson.labels)
            yield {
                "feature": measure.name,
                "feature_group": measure.group,
                "description": measure.description,
                "importance": loss - intact,
            }


def effects(trials: Sequence[CrossValidationResult]) -> Iterator[Row]:
    """Compare each two experiments that differ in one option, and so have the same folds."""
    for baseline, trial in combinations(trials, 2):
        old, new = baseline.options, trial.options
        differing = [option for option in new if new[option] != old[option]]
        if "model" in differing:
            # Each model brings its own usual features, and only fused has embeddings.
            asked = [
                (each.experiment.features, each.experiment.without) for each in (baseline, trial)
            ]
            implied = ["embeddings", *(["features"] if asked[0] == asked[1] else [])]
            differing = [option for option in differing if option not in implied]
        if len(differing) != 1 or differing == ["engines"]:
            continue
        (option,) = differing
        for validation, margins in trial.margins.items():
            tested = ~np.isnan(margins)
            earlier = baseline.margins[validation][tested]
            yield {
                "experiment": trial.experiment.label,
                "baseline": baseline.experiment.label,
                "validation": validation,
                "option": option,
                "value": _worded(new[option]),
                "baseline_value": _worded(old[option]),
                **changes(trial.study.pairs[tested], margins[tested], earlier),
            }


def _worded(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _log_loss(margins: Floats, labels: Flags) -> float:
    return float(np.logaddexp(0, np.where(labels, -margins, margins)).mean())
