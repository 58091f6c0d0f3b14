"""The base class of every section of `mtassay.toml`."""

import msgspec


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Typed settings with defaults.

    A `Path` field is resolved from the project's folder and must exist; its content, not its
    name, goes into cache keys. A `ValueError` from `__post_init__` is shown to the user.
    """
