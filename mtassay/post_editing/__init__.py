"""Post-editing effort and productivity: edit distances, HTER, speed and translators' scorecards.

The checks that find errors in a text are in `quality`, and people's ratings are in `human`.
"""
