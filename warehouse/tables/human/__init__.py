"""Declares the tables that analyse human evaluation: ranks, scores and marked errors.

The ratings as they were read are in `texts`, and the judge trained on them is in `judge`.
"""
