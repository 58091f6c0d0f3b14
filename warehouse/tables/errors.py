"""Tables of the edits from output to reference: error classes, rates, changes and confusions."""

from warehouse.columns import CORPUS, METRIC, REFERENCE, SEGMENT, SYSTEM
from warehouse.schema import COUNT, INTEGER, NUMBER, TEXT, Column, Table, View, descriptions

_ENGINE = (CORPUS, REFERENCE, SYSTEM)
_ENGINE_KEY = ("corpus", "reference", "system")
_KIND = Column("kind", TEXT, "The error class, named as its column in error_counts.")
_AGAINST = Column(
    "reference_system",
    TEXT,
    "The translation compared with: of several, the one with the lowest TERp cost.",
)
_INTERVAL = (
    Column("ci_low", NUMBER, "The lower end of its 95% bootstrap interval."),
    Column("ci_high", NUMBER, "The upper end of that interval."),
)

ERROR_COUNTS = Table(
    "error_counts",
    "One row for each segment, engine and reference, from TERp's alignment. "
    "exa + mis + lex + inf + syn + par = reference_words.",
    (
        *_ENGINE,
        SEGMENT,
        _AGAINST,
        Column("reference_words", INTEGER, "The reference's words and punctuation marks."),
        Column("exa", INTEGER, "Exact matches."),
        Column("mis", INTEGER, "Reference words missing from the output."),
        Column("ext", INTEGER, "Output words that are not in the reference."),
        Column("lex", INTEGER, "Substitutions."),
        Column("inf", INTEGER, "Words with the right lemma or stem in another form."),
        Column("reo", INTEGER, "Shifts, each of one word or several."),
        Column("syn", INTEGER, "Synonyms."),
        Column("par", INTEGER, "Reference words covered by paraphrases."),
    ),
    key=(*_ENGINE_KEY, "segment"),
)

EDITS = Table(
    "edits",
    "One row for each word that is not an exact match, each paraphrase and each shift. "
    "A missing word has an empty span in the output, and an extra word in the reference.",
    (
        *_ENGINE,
        SEGMENT,
        Column("number", INTEGER, "From 1, in the reference's order, with the shifts last."),
        _KIND,
        _AGAINST,
        Column("output_start", INTEGER, "The offset of its first character in the output, from 0."),
        Column("output_end", INTEGER, "The offset after its last character in the output."),
        Column("reference_start", INTEGER, "The offset of its first character in the reference."),
        Column("reference_end", INTEGER, "The offset after its last character in the reference."),
    ),
    key=(*_ENGINE_KEY, "segment", "number"),
)

_WRITTEN = Column("written", TEXT, "What the engine wrote; empty for a missing word.")
_EXPECTED = Column("expected", TEXT, "What the reference has; empty for an extra word.")

CONFUSIONS = Table(
    "confusions",
    "One row for each of an engine's 50 commonest one-word edits in each class, lower-cased.",
    (*_ENGINE, _KIND, _WRITTEN, _EXPECTED, Column("occurrences", COUNT, "How often it occurs.")),
    key=(*_ENGINE_KEY, "kind", "written", "expected"),
)

ERROR_PROFILE = Table(
    "error_profile",
    "One row for each engine, reference and class, over the engine's own segments.",
    (
        *_ENGINE,
        _KIND,
        Column("errors", COUNT, "The class's total in error_counts; for exa, the matches."),
        Column("rate", NUMBER, "That total per 100 reference words."),
        *_INTERVAL,
        Column("segments", INTEGER, "The segments counted."),
        Column("unit", TEXT, "What the interval resamples: article, block or segment."),
    ),
    key=(*_ENGINE_KEY, "kind"),
)

ERROR_CHANGES = Table(
    "error_changes",
    "One row for each compared pair, reference and class of error, over their shared segments.",
    (
        *_ENGINE,
        Column("baseline", TEXT, "The engine version that the system is measured against."),
        _KIND,
        Column("vanished", COUNT, "The baseline's errors beyond the system's in the same segment."),
        Column("persisted", COUNT, "The errors that both have: in each segment, the lesser count."),
        Column("appeared", COUNT, "The system's errors beyond the baseline's in the same segment."),
        Column("delta", NUMBER, "The system's rate per 100 reference words minus the baseline's."),
        *_INTERVAL,
        Column("segments", INTEGER, "The segments that both have."),
    ),
    key=(*_ENGINE_KEY, "baseline", "kind"),
)

LIMITED_SCORES = Table(
    "limited_scores",
    "One row for each segment score whose search for shifts reached its work limit.",
    (*_ENGINE, METRIC, SEGMENT),
    key=(*_ENGINE_KEY, "metric", "segment"),
)

EDIT_WORDS = View(
    "edit_words",
    "One row for each edit, with its words.",
    descriptions(*EDITS.columns[:7], _WRITTEN, _EXPECTED),
    """
    SELECT
        edits.corpus, edits.reference, edits.system, edits.segment, number, kind, reference_system,
        substr(outputs.text, output_start + 1, output_end - output_start) AS written,
        substr(wanted.text, reference_start + 1, reference_end - reference_start) AS expected
    FROM edits
    JOIN translations AS outputs
        ON outputs.corpus = edits.corpus
        AND outputs.system = edits.system
        AND outputs.segment = edits.segment
    JOIN translations AS wanted
        ON wanted.corpus = edits.corpus
        AND wanted.system = edits.reference_system
        AND wanted.segment = edits.segment
    """,
)

ERRORS_BY_POS = View(
    "errors_by_pos",
    "One row for each engine, reference, class of error and part of speech, where there are tags.",
    {
        **descriptions(*_ENGINE, _KIND),
        "upos": "The tag of the edit's first reference word; for an extra word, its own.",
        "errors": "The edits.",
        "share": "Their share, from 0 to 1, of the engine's tagged edits of this class.",
    },
    """
    WITH spans AS (
        SELECT
            corpus, reference, system, segment, number, kind,
            CASE WHEN kind = 'ext' THEN system ELSE reference_system END AS tagged_system,
            CASE WHEN kind = 'ext' THEN output_start ELSE reference_start END AS char_offset
        FROM edits
    ),
    tagged AS (
        -- The words of a contraction share one span, and the first stands for it.
        SELECT spans.corpus, reference, spans.system, kind, arg_min(upos, tokens.position) AS upos
        FROM spans
        JOIN tokens
            ON tokens.corpus = spans.corpus
            AND tokens.system = spans.tagged_system
            AND tokens.segment = spans.segment
            AND tokens.start <= spans.char_offset
            AND spans.char_offset < tokens."end"
        GROUP BY spans.corpus, reference, spans.system, spans.segment, number, kind
    )
    SELECT
        corpus, reference, system, kind, upos,
        count(*) AS errors,
        count(*) / sum(count(*)) OVER (PARTITION BY corpus, reference, system, kind) AS share
    FROM tagged
    GROUP BY corpus, reference, system, kind, upos
    """,
)
