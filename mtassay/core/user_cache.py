"""What takes long to derive from installed packages, kept in the user's cache folder."""

import zlib
from collections.abc import Callable
from contextlib import suppress

from platformdirs import user_cache_path

from mtassay.core.files import atomic_write


def cached_bytes(name: str, make: Callable[[], bytes]) -> bytes:
    """Made on first use. The name must change with whatever the content depends on."""
    path = user_cache_path("mtassay") / name
    with suppress(OSError, zlib.error):
        return zlib.decompress(path.read_bytes())
    content = make()
    with suppress(OSError), atomic_write(path) as scratch:
        # Not for the size, but for the checksum.
        scratch.write_bytes(zlib.compress(content, level=0))
    return content
