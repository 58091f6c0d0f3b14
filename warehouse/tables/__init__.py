"""Declares every table and view, with its columns, key and descriptions; one module for each topic.

`catalog` finds the declarations by itself. Columns that topics share are in `columns`, and the
code that fills the tables is in `assets`.
"""
