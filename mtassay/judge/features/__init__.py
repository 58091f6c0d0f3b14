"""The judge's features: what each one is (`catalogue`), and computing them from texts.

Nothing here is fitted to human preferences: scaling and selection belong in `judge.models`.
"""
