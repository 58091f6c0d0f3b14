"""A disk cache, in the user's cache folder, of slowly derived data from installed packages."""

import zlib
from collections.abc import Callable
from contextlib import suppress

from platformdirs import user_cache_path

from mtassay.core.files import atomic_write


def cached_bytes(name: str, make: Callable[[], bytes]) -> bytes:
    """Return `make()`, cached under `name`, which must change whenever the content would."""
    path = user_cache_path("mtassay") / name
    with suppress(OSError, zlib.error):
        return zlib.decompress(path.read_bytes())
    content = make()
    with suppress(OSError), atomic_write(path) as temporary:
        # zlib is used only for its checksum.
        temporary.write_bytes(zlib.compress(content, level=0))
    return content
