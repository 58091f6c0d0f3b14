"""Preprocessing the judge's features: SMOTE, scaling, feature selection and PCA."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from mtassay.core.arrays import Flags, Floats, Integers
from mtassay.core.errors import NotComputable
from mtassay.judge.features.catalogue import Measure
from mtassay.judge.features.examples import Examples, TrainingSet
from mtassay.judge.settings import Experiment, JudgeSettings

KEPT_VARIANCE = 0.95
BINS = 10
INNER_FOLDS = 3
# The share of the inputs that each round of RFECV drops.
RFECV_STEP = 0.1
SMOTE_NEIGHBOURS = 5
# An input that varies less than this is constant, apart from rounding.
MIN_SPREAD = 1e-6


@dataclass(frozen=True)
class Preprocessor:
    """An affine map from a pair's features to a model's inputs.

    It starts from each measure's difference (a − b) and mean. A swap of the sides then
    only changes signs, and a tree can compare the sides in one split.
    """

    centre: Floats
    projection: Floats

    def inputs(self, examples: Examples) -> Floats:
        return (_differences_and_means(examples) - self.centre) @ self.projection


def fit_preprocessor(
    training_set: TrainingSet,
    measures: Sequence[Measure],
    with_means: bool,
    experiment: Experiment,
    settings: JudgeSettings,
) -> Preprocessor:
    raw = _differences_and_means(training_set.examples)
    is_mean = np.repeat([False, True], len(training_set.examples.measures))
    # Over both orders of every pair, a difference averages 0.
    centre = raw.mean(axis=0) * is_mean
    raw -= centre
    spread = np.sqrt(np.einsum("ij,ij->j", raw, raw) / len(raw))
    wanted = np.tile([measure in measures for measure in training_set.examples.measures], 2)
    kept = np.flatnonzero(wanted & (spread > MIN_SPREAD) & (with_means | ~is_mean))
    if not len(kept):
        raise NotComputable(
            "None of its features differs between the outputs of a pair.", "Give it other features."
        )

    def both_orders(columns: Integers) -> Floats:
        scaled = raw[:, columns] / spread[columns]
        return np.vstack([scaled, np.where(is_mean[columns], scaled, -scaled)])

    if experiment.selection != "none" and len(kept) > 1:
        labels = np.append(training_set.labels, ~training_set.labels)
        inputs, units = both_orders(kept), np.tile(training_set.units, 2)
        kept = kept[_select_inputs(experiment.selection, inputs, labels, units, settings)]
    projection = np.eye(len(spread))[:, kept] / spread[kept]
    if experiment.pca:
        from sklearn.decomposition import PCA

        components = PCA(KEPT_VARIANCE, svd_solver="covariance_eigh").fit(both_orders(kept))
        projection = projection @ components.components_.T
    return Preprocessor(centre, projection)


def oversample(training_set: TrainingSet, seed: int) -> TrainingSet:
    """Add pairs of the rarer class by SMOTE. Each has the texts of the nearest real one."""
    from imblearn.over_sampling import SMOTE
    from sklearn.metrics import pairwise_distances_argmin
    from sklearn.preprocessing import StandardScaler

    examples, labels = training_set.examples, training_set.labels
    rare = np.flatnonzero(labels == (labels.mean() < 0.5))
    if len(rare) <= SMOTE_NEIGHBOURS:
        raise NotComputable(
            f"SMOTE needs more than {SMOTE_NEIGHBOURS} wins for each side in every fold.",
            "Add judgements, or leave smote out.",
        )
    scaler = StandardScaler()
    real = scaler.fit_transform(np.hstack([examples.a, examples.b]))
    resampled, _ = SMOTE(k_neighbors=SMOTE_NEIGHBOURS, random_state=seed).fit_resample(real, labels)
    if len(resampled) == len(real):
        return training_set
    nearest = rare[pairwise_distances_argmin(resampled[len(real) :], real[rare])]
    grown = training_set.take(np.append(np.arange(len(real)), nearest))
    a, b = np.hsplit(scaler.inverse_transform(resampled), 2)
    return replace(grown, examples=replace(grown.examples, a=a, b=b))


def _differences_and_means(examples: Examples) -> Floats:
    return np.hstack([examples.a - examples.b, (examples.a + examples.b) / 2], dtype=float)


def _select_inputs(
    method: str, inputs: Floats, labels: Flags, units: Integers, settings: JudgeSettings
) -> Flags:
    from scipy.stats import chi2_contingency
    from sklearn.feature_selection import RFECV, SelectKBest
    from sklearn.linear_model import LogisticRegression
    from sklearn.metrics import mutual_info_score
    from sklearn.model_selection import GroupKFold

    if method == "rfecv":
        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
        search = RFECV(model, step=RFECV_STEP, cv=GroupKFold(INNER_FOLDS), scoring="neg_log_loss")
        return search.fit(inputs, labels, groups=units).support_
    statistic = {
        "information_gain": lambda table: mutual_info_score(None, None, contingency=table),
        "chi_square": lambda table: chi2_contingency(table, correction=False).statistic,
    }[method]
    count = min(settings.selected_features, inputs.shape[1])
    return SelectKBest(partial(_by_bins, statistic), k=count).fit(inputs, labels).get_support()


def _by_bins(statistic: Callable[[Integers], float], inputs: Floats, labels: Flags) -> Floats:
    """Each input's statistic, from its table of deciles against classes."""
    from scipy.stats.contingency import crosstab

    def bins(values: Floats) -> Integers:
        edges = np.unique(np.quantile(values, np.arange(1, BINS) / BINS))
        # A value on an edge has a bin of its own: a difference is often exactly 0.
        return edges.searchsorted(values) + edges.searchsorted(values, "right")

    return np.array([statistic(crosstab(bins(values), labels).count) for values in inputs.T])
