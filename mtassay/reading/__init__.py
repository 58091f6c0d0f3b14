"""Reading users' corpus folders, articles, tables and formats such as TMX, and importing them.

Decoding bytes is in `mtassay.text`, and matching an article's sentences in `mtassay.alignment`.
"""
