"""The `[analysis]` settings: the primary metric and reference, the baseline, pairs and alpha."""

from mtassay.core.settings import Section

AUTO = "auto"


class AnalysisSettings(Section, frozen=True):
    """`[analysis]`."""

    # `auto` means the strongest evidence that covers every engine, in each corpus and group.
    metric: str = AUTO
    # None means `all` where a corpus has several references, and else its only one. If
    # screening finds that an engine made one of them, it means another.
    reference: str | None = None
    # None means the first engine by name.
    baseline: str | None = None
    # Further pairs to compare segment by segment, each as [baseline, system].
    pairs: tuple[tuple[str, str], ...] = ()
    alpha: float = 0.05
    # Engines, references or `source`, whose files are taken as they are, whatever screening finds.
    trusted: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not 0 < self.alpha < 1:
            raise ValueError(f"alpha must lie between 0 and 1, as 0.05 does, but is {self.alpha}")
        for baseline, system in self.pairs:
            if baseline == system:
                raise ValueError(f"pairs compares '{system}' with itself")
