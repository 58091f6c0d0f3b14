"""Metrics that run a pretrained model: COMET, BERTScore and LaBSE.

Finding, loading and running the models, and caching their results, belong in `models`.
"""
