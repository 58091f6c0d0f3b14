"""The segment scores of the metric `human`, from people's scores, error marks or ranks.

`segment_scores` chooses among the three. `rater_effects` models scores and MQM weights, and
`bradley_terry` models ranks.
"""
