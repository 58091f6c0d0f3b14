"""Screening a corpus for files that would give a wrong ranking if they were scored as they are.

It finds shifted lines, swapped files, and references made from an engine's output. Faults within
one translation belong in `quality`, and files that cannot be read in `reading`.
"""
