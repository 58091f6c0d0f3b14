"""What opens the report and the exports: rows of `answers`, with standings and version changes."""

from dataclasses import dataclass

from mtassay.answers.overall import OVERALL
from mtassay.report.changes import Change, version_changes
from mtassay.report.results import Results, Row

_PARAGRAPHS = ("headline", "margin", "other_metrics", "caveats")


@dataclass(frozen=True)
class Opening:
    corpus: str
    # The row of `answers`; None for a corpus that no run of this release could read.
    answer: Row | None
    # Why the corpus could not be read, if these are an earlier run's results.
    error: str | None
    standings: dict[str, Row]
    changes: list[Change]

    @property
    def paragraphs(self) -> list[str]:
        notice = "These results are out of date" if self.answer else "This corpus could not be read"
        stale = [f"{notice}: {self.error}"] if self.error else []
        written = [self.answer[column] for column in _PARAGRAPHS] if self.answer else []
        return [*stale, *filter(None, written), *(change.sentence for change in self.changes)]

    def leads(self, system: str) -> bool:
        # Splitting the list would break a name that has a comma.
        return self.answer is not None and f", {system}, " in f", {self.answer['leaders']}, "


def opening(results: Results, corpus: str) -> Opening:
    (corpus_row,) = results.rows("corpora", corpus=corpus)
    answers = (row for row in results.rows("answers", corpus=corpus) if row["scope"] != OVERALL)
    # Here `verdict` is a boolean: it marks the rows of the primary metric and reference.
    standings = {r["system"]: r for r in results.rows("standings", corpus=corpus, verdict=True)}
    changes = version_changes(results, corpus)
    return Opening(corpus, next(answers, None), corpus_row["fault"], standings, changes)


def overall_opening(results: Results) -> Opening | None:
    """The answer over all corpora; None where it would only repeat one corpus's."""
    overall = results.rows("answers", scope=OVERALL)
    own = {row["headline"] for row in results.rows("answers", scope="corpus")}
    if not results.rows("overall") or overall[0]["headline"] in own:
        return None
    return Opening(OVERALL, overall[0], None, {}, [])
