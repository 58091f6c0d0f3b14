"""Quality checks that find errors in a translation with no reference, and their scores.

`checking` runs the checks, which are in `checks`. Scores against a reference belong in
`mtassay.metrics`, and the speed and effort of post-editing in `mtassay.post_editing`.
"""
