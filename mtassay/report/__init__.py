"""Presents results: the written answer, the figures, the HTML report and the exported files.

It computes no statistic, and it is given its tables: the `warehouse` package reads them.
"""
