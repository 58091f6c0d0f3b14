"""API keys: reading them from the environment, and keeping them out of messages and logs."""

import os
import re

from mtassay.services.errors import ServiceError
from mtassay.text.decoding import one_line

_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|WEBHOOK", re.IGNORECASE)
# A shorter value is a flag such as "true", which messages may well hold.
_SHORTEST_SECRET = 8
_QUOTED_CHARACTERS = 300


def read_key(variable: str) -> str:
    """Return the key in an environment variable. An error names the variable, never its value."""
    key = os.environ.get(variable, "").strip()
    if not key:
        raise ServiceError(f"its key is missing: set the environment variable {variable}")
    if not (key.isascii() and key.isprintable()):
        raise ServiceError(f"{variable} holds a line break or another character that no key has")
    return key


def redact(text: str, *secrets: str | None) -> str:
    """Make another program's message fit for a log: short, printable, and without keys."""
    guessed = [
        value.strip()
        for name, value in os.environ.items()
        if _SECRET_VARIABLE.search(name) and len(value.strip()) >= _SHORTEST_SECRET
    ]
    for secret in sorted(filter(None, [*secrets, *guessed]), key=len, reverse=True):
        text = text.replace(secret, "***")
    return "".join(filter(str.isprintable, one_line(text)))[:_QUOTED_CHARACTERS]
