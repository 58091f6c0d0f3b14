"""Sentence alignment: linking the sentences of translated articles with those of the source.

Start at `corpus` (projects) or `file_pair` (`mtassay align`); `aligner` is the algorithm. Reading
articles belongs in `reading.articles`, and splitting them into sentences in `text`.
"""
