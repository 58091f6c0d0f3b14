"""Error analysis without people: what kinds of error an engine makes against a reference.

The edits come from `metrics.edits`. Errors that raters marked belong in `human`, and checks that
need no reference in `quality`.
"""
