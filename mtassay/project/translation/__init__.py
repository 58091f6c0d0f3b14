"""Having live engines translate a project's corpora: what to send, and the files that result.

How to call an engine belongs in `engines`; HTTP, the budget and the journal, in `services`.
"""
