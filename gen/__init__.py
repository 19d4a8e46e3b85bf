"""The official AHC067 input generator, bit for bit: seed -> input."""

from harness.shadowing import give_way

if not give_way(__name__):
    from gen.maze import generate

__all__ = ["generate"]
