"""The entry points: Dagster definitions, jobs, the sensor and schedule, and the command line.

What computes a table belongs in `assets`, and what works without a project in `mtassay`.
"""
