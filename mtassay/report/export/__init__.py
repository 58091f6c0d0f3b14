"""Writers of results as separate files: Excel workbooks, Markdown and LaTeX tables, and images.

The HTML report is in `report.html`, and rating sheets are in `reading.importing`.
"""
