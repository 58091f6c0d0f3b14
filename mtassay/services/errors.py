"""How a call to a service or a live engine fails."""


class ServiceError(Exception):
    """An engine gave no usable translation. The message holds no secret."""


class TransientError(ServiceError):
    """A failure that is worth another try."""

    def __init__(self, message: str, throttled: bool = False, wait: float | None = None) -> None:
        super().__init__(message)
        self.throttled = throttled
        self.wait = wait
