"""Tables of the reference-free checks: findings, scores, grades and the segments to rework."""

from dataclasses import replace

from warehouse.columns import (
    ARTICLE,
    CORPUS,
    SYSTEM,
    TRANSLATION_COLUMNS,
    TRANSLATION_KEY,
    interval,
)
from warehouse.schema import BOOL, COUNT, INTEGER, NUMBER, TEXT, Column, Table, View

ROLE = Column("role", TEXT, "The system's role: reference, engine or post_edit.")
KIND = Column("kind", TEXT, "The kind of finding, such as misspelling or number.")
CHECK_NAME = Column("check_name", TEXT, "The check, as [quality] disable names it.")
SEGMENT_ERROR_SCORE = Column("error_score", NUMBER, "The sum of the findings' weights.")
ERROR_RATE = Column(
    "error_score",
    NUMBER,
    "The sum of the findings' weights per 100 words; a shorter text counts as 100.",
)
GRADES = (
    Column("quality", NUMBER, "1 + 4·exp(−0.7·error_score): 5 is best."),
    Column("grade", INTEGER, "5 at an error score of 0, 4 up to 0.5, 3 up to 1, 2 up to 2, or 1."),
)
BELOW_BAR = Column("below_bar", COUNT, "The segments whose quality is below [quality] min_quality.")
NOT_CHECKED = Column("not_checked", TEXT, "The checks that could not run; NULL if all did.")
_TOTALS = (
    Column("segments", COUNT, "The segments that were checked."),
    Column("words", COUNT, "Their words."),
    Column("findings", COUNT, "Their findings."),
    BELOW_BAR,
    ERROR_RATE,
    *GRADES,
    NOT_CHECKED,
)

FINDINGS = Table(
    "findings",
    "One row for each problem that a quality check finds in a translation.",
    (
        *TRANSLATION_COLUMNS,
        Column("finding", INTEGER, "Its number within the segment, from 1."),
        KIND,
        Column("severity", TEXT, "critical, major or minor."),
        Column("weight", NUMBER, "What it adds to the error score."),
        Column("start", INTEGER, "The offset of its first character in the translation, from 0."),
        Column("end", INTEGER, "The offset after its last. An omission spans the whole segment."),
        Column("message", TEXT, "What is wrong, in plain words."),
        Column("fix", TEXT, "What to put between the offsets; NULL where that is not known."),
        CHECK_NAME,
    ),
    key=(*TRANSLATION_KEY, "finding"),
)

QUALITY = Table(
    "quality",
    "One row for each segment and system, of any role.",
    (
        *TRANSLATION_COLUMNS,
        Column("words", INTEGER, "The translation's words."),
        Column("findings", INTEGER, "Its findings."),
        SEGMENT_ERROR_SCORE,
        *GRADES,
        Column("passed", BOOL, "Whether the quality reaches [quality] min_quality."),
        NOT_CHECKED,
    ),
    key=TRANSLATION_KEY,
)

CHECKS_NOT_RUN = Table(
    "checks_not_run",
    "One row for each system and quality check that could not run on it.",
    (
        CORPUS,
        SYSTEM,
        CHECK_NAME,
        KIND,
        Column("reason", TEXT, "What was missing."),
        Column("remedy", TEXT, "How to supply it."),
    ),
    key=("corpus", "system", "check_name"),
)

REWORK = Table(
    "rework",
    "One row for each segment and system whose quality is below [quality] min_quality.",
    (
        *TRANSLATION_COLUMNS,
        ROLE,
        ARTICLE,
        Column("translator", TEXT, "Who made the translation, where that is known."),
        Column("text", TEXT, "The translation."),
        SEGMENT_ERROR_SCORE,
        *GRADES,
        Column("reasons", TEXT, "The kind and message of each finding, the most severe first."),
    ),
    key=TRANSLATION_KEY,
)

UNFIT = replace(
    REWORK, name="unfit", description="The rows of rework, system by system.", published=False
)

ARTICLE_QUALITY = Table(
    "article_quality",
    "One row for each article and system.",
    (CORPUS, ARTICLE, SYSTEM, *_TOTALS),
    key=("corpus", "article", "system"),
)

SYSTEM_QUALITY = Table(
    "system_quality",
    "One row for each system, of any role.",
    (CORPUS, SYSTEM, ROLE, *_TOTALS, *interval("error_score")),
    key=("corpus", "system"),
)

FINDING_COUNTS = View(
    "finding_counts",
    "One row for each system, kind of finding and severity that was found.",
    {
        **FINDINGS.describe("corpus", "system", "kind", "severity"),
        "findings": "How many findings there are.",
        "segments": "How many segments have one.",
    },
    """
    SELECT corpus, system, kind, severity, count(*) AS findings, count(DISTINCT segment) AS segments
    FROM findings
    GROUP BY corpus, system, kind, severity
    """,
)
