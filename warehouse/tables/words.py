"""Tables of word counts, similarity and accuracy by frequency, ignoring case and punctuation."""

from warehouse.columns import CORPUS, ENGINE, SEGMENT
from warehouse.schema import COUNT, INTEGER, NUMBER, TEXT, Column, Table

TEXT_COMPOSITION = Table(
    "text_composition",
    "One row for each system, and one for the source.",
    (
        CORPUS,
        Column("system", TEXT, "The reference, engine version or post-edit, or source."),
        Column("role", TEXT, "source, reference, engine or post_edit."),
        Column("sentences", INTEGER, "How many segments the text has."),
        Column("words", COUNT, "How many words; each Chinese character counts as one."),
        Column("distinct_words", INTEGER, "How many different words, ignoring case."),
        Column("mean_length", NUMBER, "Words in a segment, on average."),
        Column("short_share", NUMBER, "The share of segments under 10 words, from 0 to 1."),
        Column("long_share", NUMBER, "The share of segments of 10 words or more, from 0 to 1."),
    ),
    key=("corpus", "role", "system"),
)

SIMILARITY = Table(
    "similarity",
    "One row for each segment and pair of human texts: references and post-edits.",
    (
        CORPUS,
        SEGMENT,
        Column("system_a", TEXT, "The pair's first text: references come first, then by name."),
        Column("system_b", TEXT, "The pair's second text."),
        Column(
            "cosine",
            NUMBER,
            "The cosine of the counts of lower-cased words, 0 to 1; NULL if either has no word.",
        ),
    ),
    key=("corpus", "segment", "system_a", "system_b"),
)

WORD_ACCURACY = Table(
    "word_accuracy",
    "One row for each band of word frequency, engine and human reference: how well the engine "
    "produces rare and common words.",
    (
        CORPUS,
        Column("reference", TEXT, "The human reference."),
        ENGINE,
        Column("band", TEXT, "How often a word is in the whole reference: 0, 1, … 5-9, … 1000+."),
        Column("band_start", INTEGER, "The lowest frequency in the band, to sort by."),
        Column(
            "matches", COUNT, "Output words that their segment's reference has, each used once."
        ),
        Column("reference_words", COUNT, "The reference's words in the band."),
        Column("output_words", COUNT, "The output's words in the band."),
        Column("precision", NUMBER, "matches / output_words, as a percentage."),
        Column("recall", NUMBER, "matches / reference_words, as a percentage."),
        Column("f_measure", NUMBER, "The harmonic mean of precision and recall, as a percentage."),
    ),
    key=("corpus", "reference", "system", "band"),
)
