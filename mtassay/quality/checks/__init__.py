"""The quality checks, one module for each subject.

A check is a function with a line in `mtassay.quality.registry`. Running checks
belongs in `mtassay.quality.checking`, and knowledge of words in `mtassay.quality.spelling`.
"""
