"""The judge: a classifier, trained on human judgements, of which of two translations is better.

Here are its data set, cross-validation, predictions and saved file. Its inputs belong in
`features`, its classifiers in `models`, and analyses of the judgements themselves in `human`.
"""
