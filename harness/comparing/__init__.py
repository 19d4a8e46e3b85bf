"""Which side is better: the judgement, the match, the champion, and tables of runs."""
