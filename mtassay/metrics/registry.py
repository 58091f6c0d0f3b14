"""Which metrics exist. A metric's module is imported only when the metric is asked for."""

import re
from functools import cache
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from mtassay.errors import InputError, unknown

if TYPE_CHECKING:
    from mtassay.metrics.base import Metric

ENTRY_POINT_GROUP = "mtassay.metrics"

_LEXICAL = {
    "wer": "mtassay.metrics.wer:Wer",
    "per": "mtassay.metrics.per:Per",
    "ter": "mtassay.metrics.ter:Ter",
    "character": "mtassay.metrics.character:Character",
    "bleu1": "mtassay.metrics.bleu:Bleu1",
    "bleu2": "mtassay.metrics.bleu:Bleu2",
    "bleu3": "mtassay.metrics.bleu:Bleu3",
    "bleu": "mtassay.metrics.bleu:Bleu",
    "chrf": "mtassay.metrics.chrf:Chrf",
    "chrf++": "mtassay.metrics.chrf:ChrfPlusPlus",
    "meteor": "mtassay.metrics.meteor:Meteor",
    "terp": "mtassay.metrics.terp:Terp",
}
_MODELS = {
    "comet": "mtassay.models.comet:Comet",
    "bertscore": "mtassay.models.bertscore:BertScore",
    "labse": "mtassay.models.labse:Labse",
}
_BUILT_IN = _LEXICAL | _MODELS
_SPELLINGS = {
    "bleu4": "bleu",
    "sacrebleu": "bleu",
    "chrf2": "chrf",
    "chrf2++": "chrf++",
    "chrfpp": "chrf++",
}

LEXICAL = tuple(_LEXICAL)
MODEL_METRICS = tuple(_MODELS)


def canonical(name: str) -> str:
    """A metric's own name, from any usual spelling of it: chrF, BLEU-4."""
    plain = _plain(name)
    plain = _SPELLINGS.get(plain, plain)
    if plain in _BUILT_IN:
        return plain
    for added in _third_party():
        if _plain(added) == plain:
            return added
    raise InputError(unknown("metric", name, [*_BUILT_IN, *_third_party()]))


def metric_class(name: str) -> type[Metric]:
    name = canonical(name)
    return resolve_name(_BUILT_IN.get(name) or _third_party()[name])


def default_metrics() -> tuple[str, ...]:
    """The lexical metrics, and those that other packages have registered."""
    return (*LEXICAL, *_third_party())


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]", "", name.casefold())


@cache
def _third_party() -> dict[str, str]:
    """Installed packages' metrics. None may replace one of ours, whose scores must not move."""
    from importlib.metadata import entry_points

    taken = {*_BUILT_IN, *_SPELLINGS}
    points = sorted(entry_points(group=ENTRY_POINT_GROUP), key=lambda point: point.name)
    return {point.name: point.value for point in points if _plain(point.name) not in taken}
