"""Declares every table and view, with its columns, key and descriptions; one module for each topic.

`catalog` finds the declarations by itself. The code that fills the tables is in `assets`.
"""
