"""MT metrics, and the code that runs them. Each turns a segment into additive statistics.

The warehouse's significance tests go in `statistics`, and error analyses in `diagnosis`.
"""
