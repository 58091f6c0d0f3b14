"""The version number of mtassay, which goes into signatures and stored files."""

__version__ = "0.1.0"
