"""What unbabel-comet 2.2.7, its latest release, needs in order to run on Python 3.14.

It was written for an older Python and setuptools. Delete this module once a release runs as it is.
"""

import functools
from collections.abc import Mapping
from importlib import import_module
from types import ModuleType
from typing import Any
from unittest.mock import patch


def import_comet() -> ModuleType:
    """A plain import fails: cache keys use `functools._HashedSeq`, a tuple since Python 3.14."""
    with patch.object(functools, "_HashedSeq", tuple, create=True):
        return import_module("comet")


def checkpoint_overrides(hparams: Mapping[str, Any]) -> dict[str, str]:
    """Return the settings that replace a checkpoint's own, given its `hparams.yaml`.

    Some checkpoints say sparsemax but were trained with softmax, and are marked `sparsemax_patch`.
    unbabel-comet obeys that mark only if it can import `pkg_resources`, which setuptools no longer
    has. Otherwise it gives different scores, without a warning.
    """
    marked = hparams.get("layer_transformation") == "sparsemax_patch"
    return {"layer_transformation": "softmax"} if marked else {}
