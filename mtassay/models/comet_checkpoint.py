"""Finding, validating, hashing and loading a COMET checkpoint, and running its own `predict`.

This is the one module that patches unbabel-comet's and Lightning's loading. Their public way
initialises a model at random and then reads a second copy of the weights into it, which takes
longer and needs several times the memory. It also always runs every layer of the encoder.
"""

import gc
import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch
from zipfile import is_zipfile

from mtassay.core.errors import InputError, unknown_name
from mtassay.models import hub
from mtassay.models.comet_compat import checkpoint_overrides, import_comet
from mtassay.models.pretrained import WorkOptions
from mtassay.models.runtime import Runtime, loading

log = logging.getLogger(__name__)

LAYOUT = hub.Layout("COMET model", ("hparams.yaml",), ("checkpoints/*.ckpt",))
# These read source, output and reference as one sequence, so no text has an embedding of its own.
JOINT = ("unified_metric", "xcomet_metric")
REFERENCE_FREE = "referenceless_regression_metric"
# Checked here because unbabel-comet silently treats an unknown transformation as softmax.
KNOWN_VALUES = {
    "class_identifier": ("regression_metric", "ranking_metric", REFERENCE_FREE, *JOINT),
    "layer_transformation": ("softmax", "sparsemax", "sparsemax_patch"),
    "pool": ("avg", "cls", "max", "default"),
}
# Parts of a model that no score depends on, so they may be missing from a checkpoint.
UNUSED = ("position_ids", "dropout_mask", "dropout_fill", "pooler.", "_metrics.", "loss.")
# Encoders in which a layer's output is the same whether or not more layers follow.
TRUNCATABLE_ENCODERS = ("bert", "rembert", "xlm-roberta")


@dataclass(frozen=True)
class Checkpoint:
    label: str
    weights: Path
    settings: Mapping[str, Any]
    # The folder with the encoder's tokeniser and configuration, which a checkpoint only names.
    tokeniser: Path

    @classmethod
    def find(cls, name: str, work: WorkOptions) -> Checkpoint:
        """Accept a hub name, a model's folder, or a file in its `checkpoints` folder."""
        import yaml

        path = Path(name).expanduser().absolute()
        if path.is_file():
            folder, weights, label = path.parent.parent, path, path.parent.parent.name
        else:
            folder = hub.locate(name, LAYOUT, work)
            weights, label = _only_checkpoint(folder), path.name if path.exists() else name
        file = folder / "hparams.yaml"
        try:
            # Every value is read as text, and no tag can run code.
            settings = dict(yaml.load(file.read_bytes(), yaml.BaseLoader))
            _check_settings(settings, file)
            encoder = settings["pretrained_model"]
        except (OSError, yaml.YAMLError, TypeError, KeyError) as error:
            raise InputError(f"a COMET model's settings are needed: {error}", file) from error
        if settings.get("encoder_model") == "MiniLM":
            hub.locate("xlm-roberta-base", hub.TOKENISER, work)
        return cls(label, weights, settings, hub.locate(encoder, hub.TOKENISER, work))

    @property
    def is_joint(self) -> bool:
        return self.settings["class_identifier"] in JOINT

    @property
    def reads_references(self) -> bool:
        inputs = self.settings.get("input_segments", ["ref"])
        return self.settings["class_identifier"] != REFERENCE_FREE and "ref" in inputs

    def hashes(self, cache: Path | None) -> tuple[str, str]:
        """The SHA-256 of the weights, and a hash of the settings and the tokeniser."""
        others = hub.model_files(self.tokeniser, hub.TOKENISER)
        others.append(self.weights.parent.parent / "hparams.yaml")
        return hub.file_hash(self.weights, cache), hub.contents_hash(others, cache)

    def predict(self, samples: Sequence[Mapping[str, str]], runtime: Runtime) -> list[float]:
        """Score with unbabel-comet's own `predict`, on the whole model, in float32 on the CPU."""
        with loading(self.label, runtime):
            model = self._load_whole_model().float()
            # Inside a SLURM job, Lightning would take this call for a distributed run.
            slurm = "pytorch_lightning.plugins.environments.SLURMEnvironment.detect"
            with patch(slurm, return_value=False):
                # A worker process could not import comet: see comet_compat.py.
                scores = model.predict(samples, gpus=0, num_workers=0, progress_bar=False).scores
        # The model and its trainer refer to each other, and must go before `load` makes another.
        del model
        gc.collect()
        return scores

    def load(self, runtime: Runtime) -> Any:
        """Return the model on its device, without the layers that no score depends on."""
        with loading(self.label, runtime):
            model = self._load_whole_model()
            if self.is_joint:
                runtime.prepare(model)
            else:
                _drop_unused_layers(model)
                runtime.prepare(model.encoder)
                # Mixing, pooling and the estimator are cheap, so they stay in float32.
                for part in model.children():
                    if part is not model.encoder:
                        part.float().to(runtime.device)
        self._warn_of_ignored_settings(model.hparams)
        return model.eval()

    def _load_whole_model(self) -> Any:
        comet = import_comet()
        from transformers.modeling_utils import no_init_weights

        kind = self.settings["class_identifier"]
        overrides = checkpoint_overrides(self.settings) | {"pretrained_model": str(self.tokeniser)}
        model_class = _low_memory_class(comet.models.str2model[kind], overrides)
        with (
            patch.dict(comet.models.str2model, {kind: model_class}),
            patch("pytorch_lightning.core.saving.pl_load", _load_memory_mapped),
            no_init_weights(),
        ):
            model = comet.load_from_checkpoint(str(self.weights), local_files_only=True)
        _check_settings(model.hparams, self.weights)
        return model

    def _warn_of_ignored_settings(self, used: Mapping[str, Any]) -> None:
        for key in ("layer", "layer_norm", "layer_transformation", "pool"):
            stated, actual = (str(source.get(key)).casefold() for source in (self.settings, used))
            if key in self.settings and key in used and stated not in (actual, "sparsemax_patch"):
                message = "%s: hparams.yaml has %s: %s, but the checkpoint's own %s is used."
                log.warning(message, self.label, key, stated, actual)


def _only_checkpoint(folder: Path) -> Path:
    home = folder / "checkpoints"
    found = [*home.glob("model.ckpt")] or [*home.glob("*.ckpt")]
    if len(found) > 1:
        raise InputError(f"there are {len(found)} checkpoints; give the path of one", folder)
    return found[0]


def _check_settings(settings: Mapping[str, Any], path: Path) -> None:
    for key, known in KNOWN_VALUES.items():
        value = settings[key] if key == "class_identifier" else settings.get(key, known[0])
        if value not in known:
            raise InputError(unknown_name(key, str(value), known), path)


def _load_memory_mapped(path: Path, **_: Any) -> Any:
    """Map the file rather than read it: half is embeddings that a language pair never uses."""
    import torch

    return torch.load(path, map_location="cpu", weights_only=True, mmap=is_zipfile(path))


def _low_memory_class(model_class: Any, overrides: Mapping[str, str]) -> type:
    """Return a subclass that loads with one copy of the weights in memory and with no network."""

    class LowMemory(model_class):
        @classmethod
        def load_from_checkpoint(cls, **options: Any) -> Any:
            return super().load_from_checkpoint(**{**options, **overrides})

        def load_state_dict(self, state: Mapping[str, Any], strict: bool) -> Any:
            report = super().load_state_dict(state, strict=strict, assign=True)
            missing = [key for key in report.missing_keys if not any(u in key for u in UNUSED)]
            if missing:
                raise KeyError(f"the checkpoint has no {missing[0]}")
            return report

    return LowMemory


def _drop_unused_layers(model: Any) -> None:
    """Remove the encoder's layers above the highest one that has any weight in the embedding."""
    import torch

    encoder, mix = model.encoder.model, model.layerwise_attention
    if encoder.config.model_type not in TRUNCATABLE_ENCODERS or model.hparams.pool == "default":
        return
    if mix:
        weights = mix.transform_fn(torch.cat(list(mix.scalar_parameters)).float(), dim=0)
        top = int(weights.nonzero().max())
        # Sparsemax gives the remaining layers the same weights when those at zero are removed.
        mix.scalar_parameters, mix.num_layers = mix.scalar_parameters[: top + 1], top + 1
    else:
        top = model.hparams.layer
    encoder.encoder.layer = encoder.encoder.layer[:top]
