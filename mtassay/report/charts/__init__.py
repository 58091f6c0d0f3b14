"""Vega-Lite specifications of each kind of chart, shared by the HTML report and the exports.

Which figure shows which table is declared in `report/sections/`; drawing is in `html` and `export`.
"""
