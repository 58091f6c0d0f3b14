"""The framework behind the assets: declaration, input injection, caching and Dagster wiring.

It defines no asset. Those are in the modules of `assets` itself.
"""
