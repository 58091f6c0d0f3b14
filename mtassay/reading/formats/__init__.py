"""Readers that turn one file (TMX, XLIFF, PO, WMT, a spreadsheet) into a `ParallelCorpus`.

Combining several files and writing a corpus folder are in `reading.importing`.
"""
