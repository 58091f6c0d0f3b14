"""Pretrained models: finding, downloading and loading them, running them, and caching results.

The Stanza tagger is here too. Metrics that use a model belong in `metrics.learned`, and
models that translate in `engines`.
"""
