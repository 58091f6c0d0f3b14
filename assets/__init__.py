"""The Dagster assets, each named as its table: read inputs, call the library, and return rows.

Algorithms belong in `mtassay`, table schemas in `warehouse.tables`, and jobs in `pipelines`.
"""
