"""AtCoder's judge, as data."""
