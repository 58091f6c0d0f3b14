"""An HTTP client that posts JSON, retries, obeys rate limits, and keeps keys out of its errors."""

import logging
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from threading import Event
from typing import Any

import httpx
from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception_type,
    wait_exponential,
    wait_random,
)

from mtassay.core.version import __version__
from mtassay.services.errors import ServiceError, TransientError
from mtassay.services.keys import redact

# A service that asks for a longer wait, in seconds, is left for the next run.
LONGEST_WAIT = 120
FIRST_WAIT = 1.0
_CONNECT_TIMEOUT = 10
_LOOPBACK = ("localhost", "127.0.0.1", "::1")

# httpx logs the URL of every request, and a webhook's URL is its key.
logging.getLogger("httpx").setLevel(logging.WARNING)


class Endpoint:
    """One URL to post to. Setting `stopped` ends any wait between retries."""

    def __init__(
        self,
        url: str,
        secret: str | None,
        timeout: float,
        retries: int,
        stopped: Event,
        url_is_secret: bool = False,
    ) -> None:
        try:
            self.url = httpx.URL(url)
        except httpx.InvalidURL:
            raise ServiceError("its address is not valid") from None
        # Where the URL is the secret, the server is never quoted, as it may echo any part of it.
        self.url_is_secret = url_is_secret
        self.name = "its server" if url_is_secret else self.url.host
        self.secrets = (secret, self.url.password, *self.url.params.values())
        self.retries = retries
        self.stopped = stopped
        self.client = httpx.Client(
            headers={"User-Agent": f"mtassay/{__version__}"},
            timeout=httpx.Timeout(timeout, connect=min(timeout, _CONNECT_TIMEOUT)),
            # A redirect would take the text and the key to a host that nobody declared.
            follow_redirects=False,
            trust_env=self.url.host not in _LOOPBACK,
        )

    def post(
        self,
        body: Any,
        headers: Mapping[str, str] | None = None,
        query: Mapping[str, Any] | None = None,
        is_throttled: Callable[[httpx.Response], bool] | None = None,
    ) -> httpx.Response:
        """Return a successful response. `is_throttled` recognises a service's own rate limit."""
        retrying = Retrying(
            retry=retry_if_exception_type(TransientError),
            stop=self._should_give_up,
            wait=_seconds_to_wait,
            sleep=self._sleep,
            reraise=True,
        )
        url = self.url.copy_merge_params(dict(query)) if query else self.url
        return retrying(self._post_once, url, body, headers, is_throttled or too_many_requests)

    def _post_once(
        self,
        url: httpx.URL,
        body: Any,
        headers: Mapping[str, str] | None,
        is_throttled: Callable[[httpx.Response], bool],
    ) -> httpx.Response:
        try:
            response = self.client.post(url, json=body, headers=headers)
        except httpx.TimeoutException:
            raise TransientError(f"{self.name} did not answer in time") from None
        except httpx.HTTPError as error:
            cause = redact(str(error), *self.secrets, url.host if self.url_is_secret else None)
            raise TransientError(f"{self.name} could not be reached: {cause}") from None
        if response.is_success:
            return response
        message = f"{self.name} answered {response.status_code}"
        if response.is_redirect:
            raise ServiceError(f"{message}, a redirect, which is never followed; check the address")
        if not self.url_is_secret and (detail := redact(_error_message(response), *self.secrets)):
            message += f": {detail}"
        throttled = is_throttled(response)
        timed_out = response.status_code == httpx.codes.REQUEST_TIMEOUT
        if not (throttled or timed_out or response.is_server_error):
            raise ServiceError(message)
        wait = _retry_after(response)
        if wait and wait > LONGEST_WAIT:
            raise ServiceError(f"{message}, and asks for a wait of {wait:,.0f} s")
        raise TransientError(message, throttled, wait)

    def _should_give_up(self, state: RetryCallState) -> bool:
        # Rate limits are counted per minute; doubling the retries waits out that minute.
        allowed = self.retries * (2 if _failure(state).throttled else 1)
        return state.attempt_number > allowed

    def _sleep(self, seconds: float) -> None:
        if self.stopped.wait(seconds):
            raise ServiceError("the run was stopped")


def too_many_requests(response: httpx.Response) -> bool:
    return response.status_code == httpx.codes.TOO_MANY_REQUESTS


def _failure(state: RetryCallState) -> TransientError:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, TransientError)
    return failure


def _seconds_to_wait(state: RetryCallState) -> float:
    asked = _failure(state).wait
    backoff = wait_exponential(FIRST_WAIT, max=LONGEST_WAIT / 2) + wait_random(0, FIRST_WAIT / 4)
    return backoff(state) if asked is None else asked


def _retry_after(response: httpx.Response) -> float | None:
    asked = response.headers.get("Retry-After", "")
    try:
        return max(0.0, float(asked))
    except ValueError:
        date = parsedate_tz(asked)
        return max(0.0, mktime_tz(date) - time.time()) if date else None


def _error_message(response: httpx.Response) -> str:
    """Return an error response's message, which each service puts under a different key."""
    try:
        detail = response.json()
    except ValueError:
        return response.reason_phrase
    while isinstance(detail, dict):
        detail = detail.get("error") or detail.get("message") or detail.get("detail")
    return detail if isinstance(detail, str) else response.reason_phrase
