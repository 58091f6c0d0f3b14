"""Stores results: table declarations, the Parquet cache, the DuckDB warehouse and the history.

It also reads the warehouse for the report. Results are computed in `mtassay`, called by `assets`.
"""
