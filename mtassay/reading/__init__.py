"""Reading users' files: corpus folders, articles, tables and exchange formats such as TMX.

Decoding bytes is in `mtassay.text`, and matching an article's sentences in `mtassay.alignment`.
"""
