"""The metric `human`: people's opinion. `mtassay.human.scoring` makes its statistics."""

from typing import TYPE_CHECKING, NoReturn

from mtassay.core.errors import InputError
from mtassay.metrics.base import MeanMetric, sign

if TYPE_CHECKING:
    from mtassay.metrics.batch import Batch
    from mtassay.metrics.settings import ScoringSettings

# The signature's field for scores in which raters cannot be told from engines.
CONFOUNDED = "raters:confounded"


class Human(MeanMetric):
    """The statistics are (score, 1), or zeros where nobody judged, and then (pseudo-value, 1)."""

    name = "human"
    label = "Human"
    higher_is_better = True
    evidence = "people"
    cost = "paid"
    needs_reference = False
    sampled = True

    def __init__(self, settings: ScoringSettings, language: str | None) -> None:
        self._refuse()

    def scores(self, batch: Batch) -> NoReturn:
        self._refuse()

    def signature(self, references: int) -> str:
        return sign(0)

    @classmethod
    def caution(cls, signature: str) -> str | None:
        if CONFOUNDED not in signature:
            return None
        return (
            "Do not rely on this: engines had different raters, so a difference between engines "
            "may be one between harsh and lenient raters."
        )

    def _refuse(self) -> NoReturn:
        raise InputError(
            f"'{self.name}' is people's opinion, and cannot be computed from texts; put their "
            "judgements.csv or errors.csv in a project's corpus, and use `mtassay run`"
        )
