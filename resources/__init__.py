"""Dagster resources: the project, the Dask cluster, live engines, models and dictionaries.

They hold configuration and provide library objects. What computes a table belongs in `assets`.
"""
