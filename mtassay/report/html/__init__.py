"""The interactive HTML report: its assembly, its embedded data, its scripts and its styles.

Its markup is in `report/templates/`, and its figures are declared in `report/sections/`.
"""
