"""The exceptions for a failed call to a service: permanent, or transient and worth a retry."""


class ServiceError(Exception):
    """A service gave no usable reply. The message holds no secret."""


class TransientError(ServiceError):
    """A failure worth a retry. `throttled` marks a rate limit, and `wait` is in seconds."""

    def __init__(self, message: str, throttled: bool = False, wait: float | None = None) -> None:
        super().__init__(message)
        self.throttled = throttled
        self.wait = wait
