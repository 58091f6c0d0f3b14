"""Finding, downloading and hashing a model's files, on disk or on the Hugging Face hub.

It also checks that a model's optional packages are installed. Nothing here imports torch.
"""

import hashlib
import logging
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

from mtassay.core.errors import InputError, NotComputable, Unavailable
from mtassay.core.files import digest, stamp
from mtassay.models.pretrained import Effort, WorkOptions
from mtassay.models.store import remembered

log = logging.getLogger(__name__)

EXTRAS = {
    "stanza": ("stanza",),
    "comet": ("comet", "entmax", "pytorch_lightning"),
    "neural": ("sentence_transformers",),
}
# The extra cannot name this package, whose own requirements rule out Python 3.14.
INSTALL_COMET = "pip install --no-deps unbabel-comet"
TIMEOUT_SECONDS = 5
HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*(?<!\.ckpt)", re.ASCII)
SHA256 = re.compile("[0-9a-f]{64}")

SETTINGS = ("*.json", "*.model", "*.txt", "*.yaml")
OTHER_RUNTIMES = ("onnx/*", "openvino/*", "coreml/*")


@dataclass(frozen=True)
class Layout:
    """The files that a kind of model must have."""

    description: str
    # A file of each of these names must be there.
    required: tuple[str, ...]
    # Forms of the weights, in order of preference. One of them must be there.
    weights: tuple[str, ...] = ()

    def select(self, names: Iterable[str]) -> list[str]:
        """Return the needed files among `names`, with the largest, the weights, last."""
        names = sorted(name for name in names if not _matches(name, OTHER_RUNTIMES))
        forms = ([name for name in names if fnmatch(name, form)] for form in self.weights)
        weights = sorted(next(filter(None, forms), []), key=lambda name: "/" not in name)
        return [name for name in names if _matches(name, SETTINGS)] + weights

    def is_met_by(self, names: Iterable[str]) -> bool:
        names = set(names)
        # Weights in a subfolder belong to a small module on top of the encoder.
        has_weights = any(
            fnmatch(name, form) and name.count("/") == form.count("/")
            for form in self.weights
            for name in names
        )
        return names.issuperset(self.required) and (has_weights or not self.weights)


ENCODER_WEIGHTS = ("*model*.safetensors", "*pytorch_model*.bin")
TOKENISER = Layout("tokeniser", ("config.json",))
ENCODER = Layout("Transformers encoder", ("config.json",), ENCODER_WEIGHTS)
SENTENCE_ENCODER = Layout("sentence-transformers model", ("modules.json",), ENCODER_WEIGHTS)


def is_installed(extra: str) -> bool:
    return all(find_spec(module) for module in EXTRAS[extra])


def require(extra: str, feature: str) -> None:
    if not is_installed(extra):
        second_step = f" && {INSTALL_COMET}" if extra == "comet" else ""
        raise NotComputable(
            f"{feature} is optional, and a package that it needs is not installed.",
            "To install it, run in a clone of mtassay, with its environment active: "
            f'pip install ".[{extra}]"{second_step}',
        )


def locate(name: str, layout: Layout, work: WorkOptions) -> Path:
    """Return a model's folder, downloading the model only if it is not on this machine yet."""
    path = Path(name).expanduser()
    if path.is_dir() and layout.is_met_by(_names(path)):
        return path
    if path.exists() or not HUB_NAME.fullmatch(name):
        needed = " and ".join((*layout.required, *layout.weights[:1]))
        cause = f"not a {layout.description}: expected a folder with {needed}"
        raise InputError(cause if path.exists() else "no such model folder", name)
    folder = _local_snapshot(name)
    if folder and layout.is_met_by(_names(folder)):
        return folder
    remedy = (
        f"Where the Hugging Face hub can be reached, run: hf download {name} (a gated model needs "
        "hf auth login first). Or give the path of a local copy instead."
    )
    wanted = layout.select(hub_files(name, remedy, work))
    if not layout.is_met_by(wanted):
        raise InputError(f"{name} is not a {layout.description}")
    work.defer_unless_full_effort()
    return _download(name, wanted, layout, remedy)


def watched_path(name: str) -> Path:
    """Return a path that changes when this model is downloaded or replaced."""
    from huggingface_hub.constants import HF_HUB_CACHE

    path = Path(name).expanduser()
    if path.exists() or not HUB_NAME.fullmatch(name):
        return path.parent.parent if path.is_file() else path
    return Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}", "refs")


def hub_files(name: str, remedy: str, work: WorkOptions) -> list[str]:
    """List a hub repository's files. Unlike a download, this gives up within seconds."""
    if work.effort is Effort.NONE:
        work.defer_unless_full_effort()
    from huggingface_hub import model_info

    try:
        return [file.rfilename for file in model_info(name, timeout=TIMEOUT_SECONDS).siblings or ()]
    except Exception as error:  # Each version of the client has its own family of errors.
        raise download_failure(name, error, remedy) from error


def download_failure(what: str, error: Exception, remedy: str) -> Unavailable:
    return Unavailable(f"{what} cannot be downloaded: {describe_error(error)}.", remedy)


def describe_error(error: Exception) -> str:
    if status := getattr(getattr(error, "response", None), "status_code", None):
        return f"the server answered {status}"
    first_line = str(error).strip().partition("\n")[0].rstrip(".")
    return f"{type(error).__name__}: {first_line[:200]}"


def model_hash(folder: Path, layout: Layout, cache: Path | None) -> str:
    return contents_hash(model_files(folder, layout), cache)


def contents_hash(files: Iterable[Path], cache: Path | None) -> str:
    """Hash the files' contents, whatever their paths. Signatures show it, so it must not change."""
    digests = sorted(file_hash(path, cache) for path in files)
    return hashlib.sha256("".join(digests).encode()).hexdigest()


def model_files(folder: Path, layout: Layout) -> list[Path]:
    return [folder / name for name in layout.select(_names(folder))]


def file_hash(path: Path, cache: Path | None) -> str:
    """Return the SHA-256 of a file. It may be gigabytes, so it is read only after a change."""
    path = path.resolve()
    # The hub's client names a large file after this very hash.
    if path.parent.name == "blobs" and SHA256.fullmatch(path.name):
        return path.name
    return remembered(cache, (os.fsencode(path), stamp(path)), lambda: digest(path))


def _local_snapshot(name: str) -> Path | None:
    from huggingface_hub import snapshot_download

    try:
        return Path(snapshot_download(name, local_files_only=True))
    except OSError, ValueError:
        return None


def _download(name: str, wanted: list[str], layout: Layout, remedy: str) -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Downloading %s; later runs will find it on this machine.", name)
    try:
        # What `is_met_by` looks for comes last, so an interrupted download looks incomplete.
        for file in sorted(wanted, key=lambda file: not layout.weights and file in layout.required):
            path = Path(hf_hub_download(name, file))
    except Exception as error:
        raise download_failure(name, error, remedy) from error
    return path.parents[file.count("/")]


def _names(folder: Path) -> list[str]:
    files = [*folder.glob("*"), *folder.glob("*/*")]
    return [path.relative_to(folder).as_posix() for path in files if path.is_file()]


def _matches(name: str, patterns: Iterable[str]) -> bool:
    return any(fnmatch(name, pattern) for pattern in patterns)
