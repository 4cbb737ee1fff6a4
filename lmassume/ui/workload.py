"""Bounds on work, so that one visitor's heavy request cannot hold up the class."""

import threading
from collections.abc import Callable
from functools import cache
from typing import ParamSpec, TypeVar

import anyio

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_ONE_AT_A_TIME = threading.RLock()


def heavy(work: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """Only one heavy job runs at a time. Long work is cut into several such jobs, so that visitors take turns."""

    def in_turn(*args: _Arguments.args, **kwargs: _Arguments.kwargs) -> _Result:
        with _ONE_AT_A_TIME:
            return work(*args, **kwargs)

    return in_turn


def heavy_if(condition: object, work: Callable[_Arguments, _Result]) -> Callable[_Arguments, _Result]:
    """A small job should not wait behind a large one."""
    return heavy(work) if condition else work


@cache
def _lane(name: str) -> anyio.CapacityLimiter:
    return anyio.CapacityLimiter(1)


async def in_lane(name: str, work: Callable[[], _Result]) -> _Result:
    """Each lane does one job at a time, off the event loop, so quick jobs never queue behind slow ones."""
    return await anyio.to_thread.run_sync(work, limiter=_lane(name))
