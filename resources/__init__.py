"""What a run works with: the project, the Dask cluster, live engines and pretrained models.

They hold configuration and provide library objects. What computes a table belongs in `assets`.
"""
