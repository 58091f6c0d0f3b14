"""The dynamic programming that finds the best sequence of links, and limits where it looks.

Nothing here reads text: the scores of links come from `alignment.evidence`.
"""
