"""Metrics that compare an output's words or characters with a reference's, one to a module.

Shared edit-distance kernels go in `edits`, and metrics that run a model in `learned`.
"""
