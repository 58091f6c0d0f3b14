"""Training the default judge to score all outputs: preferences, a ranking, each segment's best."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from mtassay.core.arrays import Flags, Floats
from mtassay.judge.cross_validation import CrossValidationResult
from mtassay.judge.dataset import CROSS_VALIDATION
from mtassay.judge.features.examples import log_scaled
from mtassay.judge.features.extraction import output_features
from mtassay.judge.features.outputs import Outputs
from mtassay.judge.models.model import learner_of, probabilities, train
from mtassay.judge.settings import DEFAULT, JudgeSettings
from mtassay.statistics.resampling import ratio, with_intervals
from mtassay.statistics.units import Clusters, Units


@dataclass(frozen=True)
class Utilities:
    """Each output's utility. The difference of two is the log odds of preferring the first."""

    outputs: Outputs
    # Segments × systems, NaN for no output.
    values: Floats
    out_of_fold: Flags

    @classmethod
    def of(
        cls, outputs: Outputs, result: CrossValidationResult, settings: JudgeSettings
    ) -> Utilities:
        """A segment with human pairs gets the model of the fold that held it out."""
        dataset = result.dataset
        full_model = train(learner_of(DEFAULT), dataset.training_set, result.experiment, settings)
        models, chosen = [full_model], np.zeros(len(outputs), int)
        for tested, model in result.folds[CROSS_VALIDATION]:
            pairs = dataset.pairs[tested]
            chosen[outputs.segments["segment"].isin(pairs["segment"])] = len(models)
            models.append(model)
        weights = np.array([model.parameters["weights"] for model in models])
        values = np.full(outputs.present.shape, np.nan)
        for rows, columns, features in output_features(outputs, full_model.measures):
            # Summed row by row, since a matrix product may round equal rows differently.
            terms = log_scaled(features, full_model.measures) * weights[chosen[rows]]
            values[rows, columns] = terms.sum(axis=1)
        return cls(outputs, values, chosen > 0)

    def among(self, systems: Collection[str]) -> Utilities:
        wanted = self.outputs.systems.isin(systems)
        return replace(self, values=np.where(wanted, self.values, np.nan))

    def preferences(self, system_a: str, system_b: str) -> pd.DataFrame:
        a, b = self.values[:, self.outputs.systems.get_indexer(pd.Index([system_a, system_b]))].T
        frame = {"probability": probabilities(a - b), "out_of_fold": self.out_of_fold}
        return self.outputs.segments[["segment"]].assign(**frame).dropna()

    def ranking(self) -> pd.DataFrame:
        """Each system's mean probability of being preferred, over segments and rivals."""
        clusters, rows = Clusters.of(self.outputs.segments), []
        for column, system in enumerate(self.outputs.systems):
            wins = probabilities(self.values[:, [column]] - np.delete(self.values, column, axis=1))
            rivals = np.isfinite(wins).sum(axis=1)
            if rivals.any():
                units = Units.of(clusters, rivals > 0)
                totals = units.totals(np.column_stack([np.nansum(wins, axis=1), rivals]))
                estimate = with_intervals(["win_probability"], totals, ratio)
                rows.append({"system": system, "segments": units.rows, **estimate})
        frame = pd.DataFrame(rows)
        if rows:
            frame["rank"] = frame["win_probability"].rank(method="min", ascending=False)
        return frame

    def preferred(self) -> pa.Table:
        """Each segment's best output and its runner-up. On a tie, the first system wins."""
        rows = np.flatnonzero(np.isfinite(self.values).sum(axis=1) > 1)
        best, second = np.argsort(-self.values[rows], axis=1, kind="stable")[:, :2].T
        texts = pa.chunked_array(self.outputs.texts.values()).cast(pa.large_string())
        systems = pa.array(list(self.outputs.texts))
        return pa.table(
            {
                "segment": self.outputs.segments["segment"].to_numpy()[rows],
                "system": systems.take(best),
                "text": texts.take(best * len(self.outputs) + rows),
                "runner_up": systems.take(second),
                "probability": probabilities(self.values[rows, best] - self.values[rows, second]),
            }
        )
