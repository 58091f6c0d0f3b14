"""Training a judge, saving and loading it, and applying it to outputs that nobody has rated.

The file is a NumPy archive of plain arrays, with no pickle. The field names of `Header`, which is
stored as JSON, and those of the preprocessor are part of its format.
"""

import logging
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np
from numpy.lib.npyio import NpzFile

from mtassay.core.arrays import Floats
from mtassay.core.errors import InputError, NotComputable
from mtassay.core.files import atomic_write
from mtassay.core.version import __version__
from mtassay.judge.cross_validation import Row, cross_validate, describe_evaluation, evaluation_rows
from mtassay.judge.dataset import CROSS_VALIDATION, SPLIT, PairDataset
from mtassay.judge.features.catalogue import BY_NAME, Measure
from mtassay.judge.features.encoders import Encoders
from mtassay.judge.features.extraction import available_measures, extract_examples
from mtassay.judge.features.outputs import Outputs
from mtassay.judge.models.model import Model, input_measures, learner_of, probabilities, train
from mtassay.judge.models.preprocessing import Preprocessor
from mtassay.judge.settings import AGREEMENT, ENCODER, FUSED, Experiment, JudgeSettings
from mtassay.text.languages import base_language, parse_languages

log = logging.getLogger(__name__)

# Increase it with any change to the file's layout, or to what a feature means.
FORMAT = 1
HEADER = "header"
# The feature groups that may be unavailable where the judge is applied, and how to supply them.
OPTIONAL_GROUPS = {
    ENCODER: "give --encoders to run {encoders}",
    AGREEMENT: "give further engines' outputs with --other",
}


class Variant(msgspec.Struct):
    """One of the judge's models. It has one for each choice of the optional groups."""

    features: list[str]
    evaluation: Row

    @property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(BY_NAME[name] for name in self.features)

    @property
    def needs(self) -> list[str]:
        return [group for group in OPTIONAL_GROUPS if any(m.group == group for m in self.measures)]


class Format(msgspec.Struct):
    format: int


class Header(Format):
    mtassay: str
    model: str
    # The language pairs that it learnt from, such as en-de.
    languages: list[str]
    encoders: Encoders
    # The one with the most features first.
    variants: list[Variant]

    def language(self, given: str | None) -> str:
        """The language pair to judge in: the given one, or else the only one that it knows."""
        known = ", ".join(self.languages)
        targets = {base_language(parse_languages(pair)[1] or "") for pair in self.languages}
        if given is None and len(targets) > 1:
            raise InputError(f"the judge learnt from {known}; say with -l which these files are")
        if given and base_language(parse_languages(given)[1] or "") not in targets:
            log.warning("The judge learnt from %s, and was never tested on %s.", known, given)
        return given or self.languages[0]


@dataclass(frozen=True)
class Judge:
    header: Header
    models: list[Model]

    @classmethod
    def fit(
        cls,
        dataset: PairDataset,
        experiment: Experiment,
        settings: JudgeSettings,
        languages: list[str],
        encoders: Encoders,
    ) -> Judge:
        device = encoders.settings.device
        learner, variants, models = learner_of(experiment.model, device), [], []
        # Ten folds of each variant of a network would take too long.
        validation = SPLIT if experiment.model == FUSED else CROSS_VALIDATION
        measures = input_measures(learner, experiment, dataset.examples.measures)
        for own in _variant_datasets(dataset, measures):
            result = cross_validate(own, experiment, settings, device, [validation])
            row = next(evaluation_rows(result))
            models.append(train(learner, own.training_set, experiment, settings))
            variants.append(Variant([measure.name for measure in models[-1].measures], row))
        header = Header(FORMAT, __version__, experiment.model, languages, encoders, variants)
        return cls(header, models)

    def save(self, path: Path) -> None:
        arrays = {HEADER: np.frombuffer(msgspec.json.encode(self.header), np.uint8)}
        for number, model in enumerate(self.models):
            own = {**vars(model.preprocessor), **model.parameters}
            arrays |= {f"{number}/{name}": values for name, values in own.items()}
        try:
            with atomic_write(path) as scratch, scratch.open("wb") as file:
                np.savez_compressed(file, **arrays)  # type: ignore[arg-type]
        except OSError as error:
            raise InputError(f"cannot be written: {error.strerror}", path) from error

    @classmethod
    def load(cls, path: Path) -> Judge:
        try:
            with path.open("rb") as file:
                arrays = dict(NpzFile(file, allow_pickle=False))
            text = arrays[HEADER].tobytes()
            written = msgspec.json.decode(text, type=Format).format
            if written == FORMAT:
                header = msgspec.json.decode(text, type=Header)
                return cls(header, list(_models(header, arrays)))
        except (OSError, ValueError, KeyError, AttributeError, BadZipFile, zlib.error) as error:
            raise InputError("is not a judge that `mtassay judge train` wrote", path) from error
        cause = f"has format {written}, and this mtassay reads format {FORMAT}; train it again"
        raise InputError(cause, path)

    def apply(self, outputs: Outputs) -> Floats:
        """For each segment, the probability that the first system is better than the second."""
        model = self._best_model(available_measures(outputs))
        margins = np.empty(len(outputs))
        for rows, part in outputs.parts():
            first = np.zeros(len(part), np.intp)
            pairs = np.arange(len(part)), first, first + 1
            margins[rows] = model.margins(extract_examples(part, *pairs, model.measures))
        return probabilities(margins)

    def _best_model(self, available: Sequence[Measure]) -> Model:
        variants, names = self.header.variants, ", ".join(self.header.encoders.names)
        usable = [n for n, each in enumerate(variants) if set(each.measures) <= set(available)]
        remedies = "; ".join(
            OPTIONAL_GROUPS[group].format(encoders=names)
            for group in variants[0].needs
            if not usable or group not in variants[usable[0]].needs
        )
        if not usable:
            raise NotComputable("The judge's features are missing.", f"To use it, {remedies}.")
        if remedies:
            log.info("Judging with the available features. To use all, %s.", remedies)
        row = variants[usable[0]].evaluation
        log.log(logging.INFO if row["beats_chrf"] else logging.WARNING, describe_evaluation(row))
        return self.models[usable[0]]


def _variant_datasets(dataset: PairDataset, measures: Sequence[Measure]) -> Iterator[PairDataset]:
    """Yield the data set with each subset of the optional groups that leaves some features."""
    groups = {measure.group for measure in measures}
    options = [(None, group) for group in OPTIONAL_GROUPS if group in groups]
    for dropped in product(*options):
        if groups.difference(dropped):
            kept = [m for m in dataset.examples.measures if m.group not in dropped]
            yield replace(dataset, examples=dataset.examples.with_measures(kept))


def _models(header: Header, arrays: dict[str, np.ndarray]) -> Iterator[Model]:
    for number, variant in enumerate(header.variants):
        prefix = f"{number}/"
        own = {
            name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)
        }
        preprocessor = Preprocessor(own.pop("centre"), own.pop("projection"))
        yield Model(learner_of(header.model), variant.measures, preprocessor, own)
