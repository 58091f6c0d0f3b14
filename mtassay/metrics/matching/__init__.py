"""Word matching for TERp and METEOR: by stem, lemma, synonym or paraphrase.

The alignment of the matched words goes in `edits`, and the metrics themselves in `lexical`.
"""
