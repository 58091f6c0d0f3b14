"""Scores computed elsewhere, as metrics: their usual names, their direction, and `learned`.

Reading their files belongs in `reading`, and tying them to engines' versions in `project`.
"""
