"""Tuning. `tuning` leads: `target` says what to tune, `search` fills a `study` with trials,
`validation` tests the best of them on fresh seeds, and `findings` and `pictures` tell the user.
"""
