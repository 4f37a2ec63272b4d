"""The audit, which measures every property that the paper names for one predictor.

`settings` and `truths` hold what the user chooses, and `controls` the predictors whose answers are known. `audit` plans
the work, under the labels in `experiments`, with the tasks in `contract`, `reordered`, `reversed_labels` and
`guarded`. `evidence` reads the arrays, and `properties` judges them by the rules in `stats` and the `margins`.
`result` gathers the verdicts into tables, and words their `conclusion`. `side_by_side` joins several audits.
"""
