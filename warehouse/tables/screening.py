"""The table of faults that screening finds in a corpus's files."""

from warehouse.columns import CORPUS, ENGINE
from warehouse.schema import BOOL, INTEGER, TEXT, Column, Table

INPUT_FAULTS = Table(
    "input_faults",
    "One row for each fault in an engine's output that would mislead if it were taken as it is.",
    (
        CORPUS,
        ENGINE,
        Column(
            "kind",
            TEXT,
            "own_reference (a reference was made from it, or it from the reference), shifted (out "
            "of line with the other files) or unrelated (unlike every other translation).",
        ),
        Column("other", TEXT, "What it was compared with: for own_reference, the reference."),
        Column("line", INTEGER, "The first line that is affected; NULL for own_reference."),
        Column("last_line", INTEGER, "The last line of a shift."),
        Column("newest", BOOL, "Whether this is the engine's newest version."),
        Column("cause", TEXT, "What was seen."),
        Column("message", TEXT, "What was seen, what follows from it, and what to do."),
    ),
    key=("corpus", "system", "kind", "other"),
)
