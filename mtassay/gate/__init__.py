"""The regression gate: whether an engine's newest version is worse than an earlier one.

It compares existing scores, and notifies a webhook. The tests themselves are in `statistics`.
"""
