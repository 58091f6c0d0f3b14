"""A user's project folder: its settings, corpora, archived outputs and live translation.

This is the library's top layer, so the other subpackages never import it. Reading a corpus's
files belongs in `reading`, and the layout of `out/` in `core.output_folder`.
"""
