"""AHC067 as a contest of the harness, and the benchmarks."""

from harness.shadowing import give_way

give_way(__name__)
