"""What any caller of a paid web service needs: HTTP with retries, API keys, a budget, a journal.

Nothing here knows about translation. Each vendor's requests and replies belong in `engines`.
"""
