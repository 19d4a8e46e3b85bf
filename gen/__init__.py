"""The official AHC067 input generator, bit for bit: seed -> input."""

from gen.maze import generate

__all__ = ["generate"]
