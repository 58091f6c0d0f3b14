"""API keys: keeping them out of messages and logs."""

import os
import re

from mtassay.text.decoding import one_line

_SECRET_VARIABLE = re.compile("KEY|TOKEN|SECRET|PASSWORD|CREDENTIAL|WEBHOOK", re.IGNORECASE)
# A shorter value is a flag such as "true", which messages may well hold.
_SHORTEST_SECRET = 8
_QUOTED_CHARACTERS = 300


def redacted(said: str, *secrets: str | None) -> str:
    """What an engine said, fit for a log: short, printable, and without keys."""
    guessed = [
        value.strip()
        for name, value in os.environ.items()
        if _SECRET_VARIABLE.search(name) and len(value.strip()) >= _SHORTEST_SECRET
    ]
    for secret in sorted(filter(None, [*secrets, *guessed]), key=len, reverse=True):
        said = said.replace(secret, "***")
    return "".join(filter(str.isprintable, one_line(said)))[:_QUOTED_CHARACTERS]
