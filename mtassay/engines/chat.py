"""A translation engine that prompts a language model through an OpenAI-compatible API."""

import re
from typing import Any

import httpx

from mtassay.engines.base import CHAT_PROMPT, excerpt
from mtassay.engines.languages import Pair
from mtassay.engines.translation_apis import ApiEngine
from mtassay.services.errors import ServiceError
from mtassay.services.http import too_many_requests

# A cut-off reply this many times as long as its source is a runaway: more tokens would not help.
_RUNAWAY = 5
_THOUGHTS = re.compile(r"\A\s*<think>.*?(</think>|\Z)", re.DOTALL)


class Chat(ApiEngine):
    """One segment a request, so that no reply can be taken for another segment's."""

    default_url = "https://api.openai.com/v1"
    path = "/chat/completions"
    key_env = "OPENAI_API_KEY"
    batch_size = max_segments = 1
    timeout = 300

    def key_variable(self) -> str | None:
        # OpenAI's key goes to another server only if the user says so.
        host = httpx.URL(self.settings.url or self.default_url).host
        is_openai = host == httpx.URL(self.default_url).host
        return self.settings.key_env or (self.key_env if is_openai else None)

    def complete_path(self, given: str) -> str:
        return super().complete_path(given or "/v1")

    def headers(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {self.key}"} if self.key else {}

    def body(self, segments: list[str], pair: Pair) -> Any:
        prompt = self.fill_template(self.settings.prompt or CHAT_PROMPT, pair, segments[0])
        return self.settings.options | {
            "model": self.settings.model,
            "messages": [{"role": "user", "content": prompt}],
        }

    def read_reply(self, reply: Any, segments: list[str]) -> list[str]:
        choice = reply["choices"][0]
        # A refusal has no content, and scores as the empty translation that it is.
        text = _THOUGHTS.sub("", choice["message"].get("content") or "")
        if choice.get("finish_reason") == "length" and len(text) < _RUNAWAY * len(segments[0]):
            raise ServiceError(
                f"a limit on tokens cut off the translation of {excerpt(segments[0])}; "
                "raise the limit in `options` or on the server"
            )
        return [text]

    def is_throttled(self, response: httpx.Response) -> bool:
        # An account with no credit left also gets status 429.
        return too_many_requests(response) and "insufficient_quota" not in response.text
