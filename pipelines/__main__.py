"""Runs the `mtassay` command as `python -m pipelines`."""

from pipelines.cli import main

main(prog_name="mtassay")
