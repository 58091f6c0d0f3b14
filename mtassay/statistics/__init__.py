"""Statistics on arrays and score matrices: intervals, significance tests, rankings and ANOVA.

Nothing here computes a metric (see `metrics`) or analyses people's judgements (see `human`).
Importing `resampling` must load only NumPy, because `mtassay score` uses it.
"""
