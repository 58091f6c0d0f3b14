"""The scorers of candidate links: by length, words, punctuation and sentence embeddings.

Each implements `search.model.Scorer`. Choosing among the scored links belongs in `search`.
"""
