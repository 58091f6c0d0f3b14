"""Draws conclusions from rankings and tests: the leaders, and the answer in plain words.

`answer.corpus_answer` gives one corpus's answer, `domains` the leaders in each domain, and
`overall` the ranking over corpora. The terminal, the report and the exports only print these.
"""
