"""The command line. It only parses and prints: one module for each command, imported when called.

A module has `configure(parser)`, which adds its options and sets `parser.epilog` to an example,
and `execute(args) -> int`. Its docstring is its description. `--help` imports it too, so heavy
imports belong inside `execute`.
"""

from harness.cli.dispatch import COMMANDS, Parser, guarded, main

__all__ = ["COMMANDS", "Parser", "guarded", "main"]
