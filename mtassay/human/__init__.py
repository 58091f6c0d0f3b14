"""Analyses of human evaluation: rankings, scores and MQM errors, and metrics' agreement with them.

Post-editing effort is in `post_editing`, the model trained to predict people's preferences is in
`judge`, and general tests and intervals are in `statistics`.
"""
