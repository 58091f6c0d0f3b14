"""A trained model, which is made to give complementary answers when a and b change places."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from mtassay.core.arrays import Floats
from mtassay.core.errors import NotComputable
from mtassay.judge.features.catalogue import Measure, in_groups
from mtassay.judge.features.examples import Examples, TrainingSet
from mtassay.judge.models.learners import Arrays, Default, Forest, Learner, Svm
from mtassay.judge.models.preprocessing import Preparation, balanced, prepare
from mtassay.judge.settings import DEFAULT, FUSED, Experiment, JudgeSettings
from mtassay.models import hub


@dataclass(frozen=True)
class Model:
    learner: Learner
    measures: tuple[Measure, ...]
    prepared: Preparation
    learnt: Arrays

    def margins(self, examples: Examples) -> Floats:
        """The log odds that a is better: half the difference between the two orders."""
        examples = examples.only(self.measures).tamed()
        forth, back = (
            self.learner.log_odds(self.learnt, self.prepared, order)
            for order in (examples, examples.swapped())
        )
        return (forth - back) / 2


def probabilities(margins: Floats) -> Floats:
    """Opposite margins give exact complements, since 1 − p has no rounding error for p ≥ 0.5."""
    greater = expit(np.abs(margins))
    return np.where(margins >= 0, greater, 1 - greater)


def learner_of(model: str, device: str = "auto") -> Learner:
    if model != FUSED:
        return {DEFAULT: Default(), "svm": Svm(), "forest": Forest()}[model]
    hub.require("neural", "The fused judge")
    from mtassay.judge.models.fused import Fused

    return Fused(device)


def measures_read(
    learner: Learner, experiment: Experiment, available: Sequence[Measure]
) -> tuple[Measure, ...]:
    measures = tuple(filter(learner.reads, in_groups(available, experiment.groups)))
    if not measures:
        raise NotComputable(
            "None of its features is at hand.",
            "'agreement' needs three engines, and 'encoder' a model among [scoring] metrics.",
        )
    return measures


def train(
    learner: Learner, lesson: TrainingSet, experiment: Experiment, settings: JudgeSettings
) -> Model:
    """Everything that is fitted is fitted here, and so to the lesson's pairs alone."""
    measures = measures_read(learner, experiment, lesson.examples.measures)
    lesson = TrainingSet(lesson.examples.only(measures).tamed(), lesson.labels, lesson.units)
    if experiment.smote:
        lesson = balanced(lesson, settings.seed)
    inputs = [*filter(learner.prepares, measures)] or measures
    prepared = prepare(lesson, inputs, learner.reads_levels, experiment, settings)
    return Model(learner, measures, prepared, learner.fit(lesson, prepared, experiment, settings))
