"""What a marked error weighs: MQM's weights, as Freitag et al. (2021) use them, or the user's."""

import re
from collections.abc import Mapping
from itertools import accumulate

from mtassay.human.settings import HumanSettings

UNRATED = "unrated"
SEVERITIES = {"critical": 25.0, "major": 5.0, "minor": 1.0, "neutral": 0.0, UNRATED: 1.0}
CATEGORIES: dict[str, float | dict[str, float]] = {
    "Fluency/Punctuation": {"minor": 0.1},
    "Non-translation": 25.0,
}


def lineage(category: str) -> list[str]:
    """A category's parents, from the widest, and then itself: Fluency, Fluency/Grammar."""
    parts = [part for part in map(str.strip, category.split("/")) if part] or [category]
    return list(accumulate(parts, "{}/{}".format))


class Weights:
    def __init__(self, settings: HumanSettings) -> None:
        self.severities = _folded(SEVERITIES) | _folded(settings.severities)
        self.categories = {
            _key(name): _folded(given) if isinstance(given, dict) else given
            for name, given in (*CATEGORIES.items(), *settings.categories.items())
        }

    def of(self, category: str, severity: str) -> float | None:
        """The weight that the narrowest rule gives; None if the severity is unknown."""
        for name in reversed(lineage(category)):
            rule = self.categories.get(_key(name))
            weight = rule.get(_key(severity)) if isinstance(rule, dict) else rule
            if weight is not None:
                return weight
        return self.severities.get(_key(severity))


def _folded(weights: Mapping[str, float]) -> dict[str, float]:
    return {_key(name): weight for name, weight in weights.items()}


def _key(name: str) -> str:
    """The same for `Non-translation!` and `non translation`."""
    return re.sub(r"[\s_!-]", "", name.casefold())
