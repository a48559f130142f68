"""Arrays as the library takes them, and stepping one with no World to keep."""

import functools
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import as_count
from ._calls import Handle, run

Board: TypeAlias = Literal["torus", "walls"]

# Up to so many cell updates, starting a thread would take longer than the work.
_QUICK_UPDATES = 2**21
_SMALLEST_BOARD = 64 * 64
# So would making a handle. Nothing stops a quick call, so all threads can share one.
_kept_handle = functools.lru_cache(typed=True)(Handle)


def as_grid(array: ArrayLike, stacked: bool = False) -> NDArray[Any]:
    """The array, once its shape and type are known to suit. This does not look at its values."""
    grid = np.asarray(array)
    if grid.ndim < 2 or 0 in grid.shape[-2:] or (grid.ndim > 2 and not stacked):
        raise ValueError(f"the array's shape is '{grid.shape}', and a board's is (height, width)")
    if grid.dtype.kind not in "biuf":
        raise ValueError(f"the type '{grid.dtype}' is not read; give booleans, integers or floats")
    return grid


def bytes_of(grid: NDArray[Any]) -> NDArray[Any]:
    """A byte for each cell, row by row, with 0 for dead."""
    if grid.shape[-1] == 2 and grid.dtype.kind in "iu" and len(np.unique(grid)) > 2:
        raise ValueError(
            "the array looks like a list of (x, y); use set_cells, or give array != 0 for a board"
        )
    if grid.size == 0:
        return np.empty(grid.shape, np.uint8)
    if grid.itemsize == 1:
        return np.ascontiguousarray(grid)
    if grid.dtype.kind == "f" and np.isnan(grid.max()):
        *board, y, x = map(int, np.unravel_index(np.isnan(grid).argmax(), grid.shape))
        place = f"x = {x}, y = {y}" + (f" of board {board}" if board else "")
        raise ValueError(f"the cell at {place} is NaN, which is neither dead nor alive")
    cells: NDArray[Any] = np.not_equal(grid, 0, order="C")
    # The library checks this of bytes itself.
    if cells.flat[cells.argmin()] and grid.min() != grid.max():
        raise ValueError(
            "the array has several values and no 0, so which are dead is not known; give 0 for dead"
        )
    return cells


def as_pairs(cells: Any) -> NDArray[np.int64]:
    pairs = cells if isinstance(cells, np.ndarray) else np.array(list(cells))
    if pairs.shape == (0,):
        return np.empty((0, 2), np.int64)
    if pairs.ndim != 2 or pairs.shape[1] != 2:
        raise ValueError(f"the array's shape is '{pairs.shape}', and that of a list of cells is (count, 2)")
    if pairs.dtype.kind not in "iu" or pairs.max(initial=0) >= 2**62:
        raise ValueError("coordinates must be integers from -2^61 to 2^61 - 1")
    return np.require(pairs, np.int64, ["C", "A"])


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
    grid, count = as_grid(array, stacked=True), as_count("generations", generations)
    if board not in ("torus", "walls"):
        raise ValueError(f"{board!r} is not a board; write torus or walls")
    if threads is not None:
        as_count("threads", threads, 1, 31)
    quick = max(grid.size, _SMALLEST_BOARD) * max(count, 1) <= _QUICK_UPDATES
    options = max_memory, rule, board
    handle = _kept_handle("auto", 1, *options) if quick else Handle("auto", threads, *options)
    shape = grid.shape
    if every is not None:
        # A wider type is converted from bytes, so both are held at once.
        handle.history_bytes(grid.nbytes + (grid.size if grid.itemsize > 1 else 0), count, every)
        shape = (count // every + 1, *shape)

    def work() -> NDArray[Any]:
        after = np.empty(shape, np.uint8)
        handle.step_boards(bytes_of(grid), after, count, every)
        return after.view(grid.dtype) if grid.itemsize == 1 else after.astype(grid.dtype)

    return run(work, handle, quick=quick)
