"""One module for each subcommand, imported only when it is called.

A module has `configure(parser)`, which adds its options and sets `parser.epilog` to an example,
and `execute(args) -> int`. Its docstring is its description. `--help` imports it too, so heavy
imports belong inside `execute`.
"""
