"""Building blocks for Numba kernels: decorators, threads, a ragged array and a hash table.

A kernel that serves one feature does not belong here, but in that feature's package.
"""
