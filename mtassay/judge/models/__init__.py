"""The judge's classifiers and their preprocessing: everything that is fitted to training pairs.

Features belong in `judge.features`, and loading pretrained models in `mtassay.models`.
"""
