"""Rust's `ChaCha20Rng::seed_from_u64`, and the way rand 0.8 draws ranges and shuffles from it."""

from collections.abc import Iterator
from itertools import count

import numpy as np
from numpy.typing import NDArray

MAX_SEED = 2**64 - 1

_WORD = 2**32 - 1
_CONSTANTS = np.frombuffer(b"expand 32-byte k", dtype="<u4")
_BLOCKS_AT_ONCE = 96  # About what one maze uses.

Words = NDArray[np.uint32]


class Rng:
    """The random source of the official tools, for a seed in 0..2^64-1."""

    def __init__(self, seed: int) -> None:
        if not 0 <= seed <= MAX_SEED:
            raise ValueError(f"a seed must be in 0..{MAX_SEED}, not {seed}")
        self._words = _stream(_key(seed))

    def word(self) -> int:
        """The next 32 bits of the stream."""
        return next(self._words)

    def below(self, bound: int) -> int:
        """A uniform integer in 0..bound-1, for 0 < bound < 2^32."""
        zone = (bound << (32 - bound.bit_length())) - 1
        while True:
            product = self.word() * bound
            if product & _WORD <= zone:
                return product >> 32

    def shuffle(self, items: list[int]) -> None:
        """Shuffle in place, from the back."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]


def _key(seed: int) -> list[int]:
    """The eight key words: the first outputs of PCG32 started at the seed."""
    key = []
    for _ in range(8):
        seed = (seed * 6364136223846793005 + 11634580027462260723) & MAX_SEED
        word, turn = (((seed >> 18) ^ seed) >> 27) & _WORD, seed >> 59
        key.append((word >> turn | word << (32 - turn)) & _WORD)
    return key


def _stream(key: list[int]) -> Iterator[int]:
    """The ChaCha20 words of a key. Each column of the state is one block."""
    for first in count(0, _BLOCKS_AT_ONCE):
        counters = np.arange(first, first + _BLOCKS_AT_ONCE, dtype=np.uint64)
        state = np.zeros((16, _BLOCKS_AT_ONCE), dtype=np.uint32)
        state[:12] = np.array([*_CONSTANTS, *key], dtype=np.uint32)[:, None]
        state[12], state[13] = counters & _WORD, counters >> 32
        yield from (_twenty_rounds(state) + state).T.ravel().tolist()


def _twenty_rounds(state: Words) -> Words:
    """The ChaCha permutation: rounds on the columns and the diagonals of a 4 x 4 state, in turn."""
    a, b, c, d = np.split(state, 4)
    by_one, by_two, by_three = [1, 2, 3, 0], [2, 3, 0, 1], [3, 0, 1, 2]
    for _ in range(10):
        a, b, c, d = _round(a, b, c, d)
        a, b, c, d = _round(a, b[by_one], c[by_two], d[by_three])
        b, c, d = b[by_three], c[by_two], d[by_one]
    return np.concatenate([a, b, c, d])


def _round(a: Words, b: Words, c: Words, d: Words) -> tuple[Words, Words, Words, Words]:
    """Four quarter rounds side by side."""
    for first_turn, second_turn in ((16, 12), (8, 7)):
        a = a + b
        d = _rotate_left(d ^ a, first_turn)
        c = c + d
        b = _rotate_left(b ^ c, second_turn)
    return a, b, c, d


def _rotate_left(words: Words, turn: int) -> Words:
    return words << np.uint32(turn) | words >> np.uint32(32 - turn)
