"""The lowest layer: errors, file helpers, hashes, limits, progress bars and the corpus data model.

Nothing here imports another subpackage. Text handling goes in `text`, Numba code in `kernels`.
"""
