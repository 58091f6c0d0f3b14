"""Extracting paragraphs from whole documents: plain text, HTML, Markdown and Word.

Splitting them into sentences is in `mtassay.text.sentences`.
"""
