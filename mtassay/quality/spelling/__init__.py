"""What the checks know about single words: dictionaries, frequencies, typos and forms of names.

Code that looks at a segment or reports a finding belongs in `mtassay.quality.checks`.
"""
