"""Cross-validating the judge's experiments: scores against chrF, importances, options' effects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations

import numpy as np

from mtassay.core.arrays import Flags, Floats
from mtassay.core.progress import progress
from mtassay.judge.dataset import CROSS_VALIDATION, SPLIT, PairDataset, require_enough
from mtassay.judge.evaluation import agreement, changes
from mtassay.judge.models.model import Model, input_measures, learner_of, train
from mtassay.judge.settings import BASELINES, DEFAULT, FUSED, Experiment, JudgeSettings
from mtassay.statistics.resampling import INTERVAL_SUFFIXES

type Row = dict[str, object]
# Importances come from at most this many held-out pairs.
SHUFFLED_PAIRS = 4000


@dataclass(frozen=True)
class CrossValidationResult:
    experiment: Experiment
    dataset: PairDataset
    # By validation, each pair's log odds for a, from a model that never saw it; NaN if untested.
    margins: dict[str, Floats] = field(default_factory=dict)
    # By validation, each fold's test pairs and model.
    folds: dict[str, list[tuple[Flags, Model]]] = field(default_factory=dict)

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


def cross_validate(
    dataset: PairDataset,
    experiment: Experiment,
    settings: JudgeSettings,
    device: str = "auto",
    validations: Sequence[str] = (CROSS_VALIDATION, SPLIT),
) -> CrossValidationResult:
    """Validate an experiment's model. The data set must hold only the experiment's engines."""
    require_enough(dataset.pairs, settings)
    result, training_set = CrossValidationResult(experiment, dataset), dataset.training_set
    tests = [(name, rows) for name in validations for rows in dataset.held_out(name, settings.seed)]
    if learner := experiment.model not in BASELINES and learner_of(experiment.model, device):
        measures = input_measures(learner, experiment, dataset.examples.measures)
        training_set = replace(training_set, examples=dataset.examples.with_measures(measures))
    for validation, tested in progress(tests, label=experiment.label, unit="folds"):
        margins = result.margins.setdefault(validation, np.full(len(tested), np.nan))
        if not learner:
            margins[tested] = dataset.examples.difference(experiment.model)[tested]
            continue
        model = train(learner, training_set.take(~tested), experiment, settings)
        margins[tested] = model.margins(training_set.examples.take(tested))
        # Only the default's fold models are used again, for `Utilities`; a network's are large.
        if validation == SPLIT or experiment.model == DEFAULT:
            result.folds.setdefault(validation, []).append((tested, model))
    return result


def evaluation_rows(result: CrossValidationResult) -> Iterator[Row]:
    """The model's rows of judge_evaluation, and the baselines' on the same pairs."""
    for validation, margins in result.margins.items():
        tested = ~np.isnan(margins)
        pairs = result.dataset.pairs[tested]
        models = {name: result.dataset.examples.difference(name)[tested] for name in BASELINES}
        for model, predicted in ({result.experiment.model: margins[tested]} | models).items():
            change = changes(pairs, predicted, models["chrf"])
            gain = {f"tau_gain{s}": change[f"kendall_tau_change{s}"] for s in INTERVAL_SUFFIXES}
            yield {
                "model": model,
                "validation": validation,
                "pairs": len(pairs),
                "unit": result.dataset.unit,
                **agreement(pairs, predicted),
                **gain,
                "beats_chrf": gain["tau_gain_low"] > 0,
            }


def describe_evaluation(row: Row) -> str:
    outcome = "beats" if row["beats_chrf"] else "does not clearly beat"
    return (
        f"The judge {outcome} chrF: on {row['pairs']:,} held-out pairs its Kendall tau is "
        f"{row['kendall_tau']:.3f}, a gain of {row['tau_gain']:+.3f} "
        f"(95% interval {row['tau_gain_low']:+.3f} to {row['tau_gain_high']:+.3f})."
    )


def permutation_importances(result: CrossValidationResult, seed: int) -> Iterator[Row]:
    """The rise in the 70/30 split's log loss when each measure is shuffled among its test pairs."""
    for tested, model in result.folds.get(SPLIT, []):
        random = np.random.default_rng(seed)
        rows = random.permutation(np.flatnonzero(tested))[:SHUFFLED_PAIRS]
        sample = result.dataset.training_set.take(rows)
        examples = sample.examples.with_measures(model.measures)
        unshuffled = _log_loss(model.margins(examples), sample.labels)
        for column, measure in enumerate(model.measures):
            a, b, order = examples.a.copy(), examples.b.copy(), random.permutation(len(examples))
            a[:, column], b[:, column] = a[order, column], b[order, column]
            loss = _log_loss(model.margins(replace(examples, a=a, b=b)), sample.labels)
            yield {
                "feature": measure.name,
                "feature_group": measure.group,
                "description": measure.description,
                "importance": loss - unshuffled,
            }


def option_effects(results: Sequence[CrossValidationResult]) -> Iterator[Row]:
    """Compare each two experiments that differ in one option, and so have the same folds."""
    for baseline, result in combinations(results, 2):
        old, new = baseline.options, result.options
        differing = [option for option in new if new[option] != old[option]]
        if "model" in differing:
            # Each model brings its own usual features, and only fused has embeddings.
            asked = {(r.experiment.features, r.experiment.without) for r in (baseline, result)}
            implied = ["embeddings", "features"] if len(asked) == 1 else ["embeddings"]
            differing = [option for option in differing if option not in implied]
        if len(differing) != 1 or differing == ["engines"]:
            continue
        (option,) = differing
        for validation, margins in result.margins.items():
            tested = ~np.isnan(margins)
            baseline_margins = baseline.margins[validation][tested]
            yield {
                "experiment": result.experiment.label,
                "baseline": baseline.experiment.label,
                "validation": validation,
                "option": option,
                "value": _as_text(new[option]),
                "baseline_value": _as_text(old[option]),
                **changes(result.dataset.pairs[tested], margins[tested], baseline_margins),
            }


def _as_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _log_loss(margins: Floats, labels: Flags) -> float:
    return float(np.logaddexp(0, np.where(labels, -margins, margins)).mean())
