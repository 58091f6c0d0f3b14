"""`mtassay import`: merging parsed files into a corpus folder, and rating sheets out and back in.

The parser of each file format is in `reading.formats`.
"""
