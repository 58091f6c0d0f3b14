"""Validating the settings that give a service's URL and the environment variable with its key."""

import re
from urllib.parse import urlsplit


# These two never quote the value, which may be a secret in the wrong place.
def check_url(name: str, url: str | None) -> None:
    if url is None:
        return
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or re.search(r"[\x00-\x20\x7f]", url):
        raise ValueError(f"{name} must be an address that starts with http:// or https://")


def check_variable(name: str, variable: str | None) -> None:
    if variable is not None and not re.fullmatch(r"[A-Z_][A-Z0-9_]*", variable):
        raise ValueError(f"`{name}` must be the name of an environment variable, in capitals")
