"""The random numbers behind a sample. Severity transforms them and never redraws them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

import numpy as np
from scipy import special

from lmassume.stats.arrays import Array, pick

# Each quantity has a stream of its own, so asking for one never shifts another. Links depend on this order.
_STREAMS = ("u", "z", "w", "u2", "new u", "new z", "new w")


def _fill(generator: Any, stream: str, shape: int | tuple[int, int]) -> Array:
    return np.asarray(generator.random(shape) if "u" in stream else generator.standard_normal(shape))


@dataclass(frozen=True)
class Draws:
    """Uniforms `u` and `u2` and standard normals `z` and `w`, each drawn when first asked for."""

    source: Callable[[str], Array]
    # A better design: x is assigned at random over time and over groups, instead of rising with them.
    randomised: bool = False

    @cached_property
    def u(self) -> Array:
        return self.source("u")

    @cached_property
    def z(self) -> Array:
        return self.source("z")

    @cached_property
    def w(self) -> Array:
        return self.source("w")

    @cached_property
    def u2(self) -> Array:
        return self.source("u2")

    def in_order_of_u(self) -> "Draws":
        """The same points, collected from the lowest x to the highest."""
        order = np.argsort(self.u)
        return Draws(
            lambda stream: pick(getattr(self, stream), order) if stream in {"u", "z"} else getattr(self, stream)
        )


def evenly(count: int) -> Draws:
    """No chance at all: `u` is the middle of each of so many equal strips, and each normal is zero."""
    return Draws(lambda stream: (np.arange(count) + 0.5) / count if "u" in stream else np.zeros(count))


@cache
def lattice(count: int = 1597) -> Draws:
    """Pairs of normals that cover their plane evenly, for a population's averages and quantiles."""
    middles = evenly(count).u
    # Steps of the golden ratio visit every stretch of `w` at every stretch of `z`.
    shuffled = middles[np.argsort(np.arange(count) * 0.618033988749895 % 1).argsort()]
    return Draws(lambda stream: special.ndtri(middles if stream == "z" else shuffled))


def of_seed(seed: int | Sequence[int], n: int) -> Draws:
    """The sample that a link shows, or a batch of them. numpy promises never to change RandomState's streams."""

    def one(number: int, stream: str) -> Array:
        return _fill(np.random.RandomState(np.random.PCG64([_STREAMS.index(stream), number])), stream, n)

    if isinstance(seed, Sequence):
        return Draws(lambda stream: np.stack([one(number, stream) for number in seed]))
    return Draws(lambda stream: one(seed, stream))


def in_chunks(seed: int, sizes: Sequence[int], n: int, strips: int) -> Iterator[tuple[Draws, Draws]]:
    """Replicates from numpy's fastest generator, with one new observation in each equal strip of x."""

    @cache
    def generator(stream: str) -> np.random.Generator:
        return np.random.Generator(np.random.SFC64([_STREAMS.index(stream), seed]))

    def chunk(size: int) -> tuple[Draws, Draws]:
        def new(stream: str) -> Array:
            drawn = _fill(generator(f"new {stream}"), stream, (size, strips))
            return (drawn + np.arange(strips)) / strips if stream == "u" else drawn

        return Draws(lambda stream: _fill(generator(stream), stream, (size, n))), Draws(new)

    return map(chunk, sizes)
