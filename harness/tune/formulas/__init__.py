"""`ahc tune --by`. `probes` adds trials that show how the best values move with the `features`,
`regression` finds a `formula` for each that does, and `check` plays those on fresh seeds.
"""
