"""The section `[models]` of `mtassay.toml`: which pretrained models to use, and on what device."""

import os
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from mtassay.core.errors import NotComputable
from mtassay.core.settings import Section

DEFAULT_COMET = "Unbabel/wmt22-comet-da"
SWITCH = "MTASSAY_MODELS"
OFF = ("off", "0", "false", "no")
ON_BY_DEFAULT = ("comet", "stanza")


class ModelSettings(Section, frozen=True):
    """A model is given by its name on the Hugging Face hub or by its path."""

    # False turns COMET off.
    comet: str | bool = DEFAULT_COMET
    # False turns tagging off; a path names a folder of models to use in place of Stanza's hub.
    stanza: str | bool = True
    bertscore: str = "FacebookAI/xlm-roberta-base"
    # None means the layer that BERTScore's authors chose for the model.
    bertscore_layer: int | None = None
    labse: str = "sentence-transformers/LaBSE"
    # A device in torch's spelling; auto is a CUDA GPU where there is one.
    device: str = "auto"
    # Auto is float16 on a CUDA GPU and float32 elsewhere.
    precision: Literal["auto", "float32", "float16"] = "auto"

    def is_on(self, model: str) -> bool:
        """The environment can turn off the two models that are on by default."""
        switch = os.environ.get(SWITCH, "").strip().casefold()
        return bool(getattr(self, model)) and not (model in ON_BY_DEFAULT and switch in OFF)

    def require_on(self, model: str, title: str) -> None:
        if not self.is_on(model):
            cause = SWITCH if getattr(self, model) else f"{model} = false under [models]"
            raise NotComputable(f"{title} is turned off.", f"Remove {cause}.")

    def model_of(self, metric: str) -> str:
        name = getattr(self, metric)
        return name if isinstance(name, str) else DEFAULT_COMET

    def resolve_paths(self, folder: Path) -> ModelSettings:
        """Return a copy with paths resolved from a project's folder. Hub names are unchanged."""
        paths = {
            model: folder / Path(name).expanduser()
            for model in ("comet", "stanza", "bertscore", "labse")
            if (name := getattr(self, model)) and isinstance(name, str)
        }
        return replace(self, **{k: str(v) for k, v in paths.items() if v.exists() or k == "stanza"})
