"""Tuning. `tuning` runs the steps: `target` says what to tune, `search` adds trials to a `study`,
`validation` tests the best of them on fresh seeds, and `result` and `pictures` report.
"""
