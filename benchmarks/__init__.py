"""Benchmarks of speed and memory, most of them against a peer: another tool that does the job.

They need the corpora in ../shared/data. Checks of correctness belong in `tests`.
"""
