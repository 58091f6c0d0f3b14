"""Plain text: decoding, language codes, sentence splitting and tokenisation.

Parsers of file formats go in `reading`, and comparisons between texts in `metrics`.
"""
