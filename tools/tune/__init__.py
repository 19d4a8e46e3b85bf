"""Tuning: `space` and `subject` say what to tune, `search` fills a `study` with trials,
`validation` tests the best of them on fresh seeds, and `outcome` and `pictures` tell the user.
"""
