"""Reading CSV, TSV, JSON Lines and Excel files as named columns, and parsing their cells.

Working out which column holds which translation is in `reading.formats`.
"""
