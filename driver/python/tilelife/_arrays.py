"""Stepping an array, with no World to keep."""

from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import as_count, as_grid, as_setting, bytes_of
from ._calls import Handle, run

Board: TypeAlias = Literal["torus", "walls"]

# Up to so many cell updates, starting a thread would take longer than the work.
_QUICK_UPDATES = 2**21
_SMALLEST_BOARD = 64 * 64


def step(
    array: ArrayLike,
    generations: int = 1,
    rule: str = "B3/S23",
    board: Board = "torus",
    *,
    threads: int | None = None,
    max_memory: int | None = None,
) -> NDArray[Any]:
    """Return the array after so many generations, as a new one of the same shape and type.

    Its last two axes are [y, x], and any before them count separate boards. It holds booleans, integers or
    floats. 0 is dead and any other value is alive, so several values with no 0 are refused. The result holds
    0 and 1. A board's edges are joined on a "torus", and have dead cells beyond them with "walls".
    """
    return _step(array, generations, None, rule, board, threads, max_memory)


def history(
    array: ArrayLike,
    generations: int,
    every: int = 1,
    rule: str = "B3/S23",
    board: Board = "torus",
    *,
    threads: int | None = None,
    max_memory: int | None = None,
) -> NDArray[Any]:
    """Return what `step` would for generation 0 and each multiple of `every` up to `generations`.

    The shape is (generations // every + 1, *array.shape). LimitError is raised at once if that would not fit
    in memory.
    """
    return _step(array, generations, as_count("every", every, 1), rule, board, threads, max_memory)


def _step(
    array: ArrayLike,
    generations: int,
    every: int | None,
    rule: str,
    board: Board,
    threads: int | None,
    max_memory: int | None,
) -> NDArray[Any]:
    grid = as_grid(array, stacked=True)
    count = as_count("generations", generations)
    if board not in ("torus", "walls"):
        raise ValueError(f"{board!r} is not a board; write torus or walls")
    setting = as_setting(rule, board)
    if threads is not None:
        as_count("threads", threads, 1, 31)
    quick = max(grid.size, _SMALLEST_BOARD) * max(count, 1) <= _QUICK_UPDATES
    handle = Handle("auto", 1 if quick else threads, max_memory)
    shape = grid.shape
    if every is not None:
        # A wider type is converted from bytes, so both are held at once.
        handle.history_bytes(grid.nbytes + (grid.size if grid.itemsize > 1 else 0), count, every)
        shape = (count // every + 1, *shape)

    def work() -> NDArray[Any]:
        after = np.empty(shape, np.uint8)
        stack = (-1, *shape[-2:])
        handle.step_boards(bytes_of(grid).reshape(stack), after.reshape(stack), count, every, setting)
        return after.view(grid.dtype) if grid.itemsize == 1 else after.astype(grid.dtype)

    return run(work, handle, quick=quick)
