"""The aligner's outside inputs: `links.csv`, bilingual dictionaries and the Hunalign program.

Articles are read in `reading.articles`, and output formats are in `alignment.writers`.
"""
