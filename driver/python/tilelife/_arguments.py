"""Python's values as the library takes them. Whatever it can check itself is left to it."""

import operator
import os
from typing import Any, Literal, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Engine: TypeAlias = Literal["auto", "tiles", "hash"]
Path: TypeAlias = str | os.PathLike[str]
Size: TypeAlias = tuple[int, int]


def as_count(name: str, value: SupportsIndex, least: int = 0, bits: int = 64) -> int:
    number = operator.index(value)
    if number < least or number >> bits:
        raise ValueError(f"{name} must be from {least} to 2^{bits} - 1, and is {number}")
    return number


def as_cell(x: SupportsIndex, y: SupportsIndex) -> tuple[int, int]:
    cell = operator.index(x), operator.index(y)
    if min(cell) < -(2**61) or max(cell) >= 2**61:
        raise ValueError(f"{cell} is outside the range of coordinates, -2^61 to 2^61 - 1")
    return cell


def as_size(size: Size) -> Size:
    if np.shape(size) != (2,):
        raise ValueError(f"{size!r} is not a size; give (width, height)")
    return as_count("a width", size[0], 1, 62), as_count("a height", size[1], 1, 62)


def as_path(path: Path) -> bytes:
    if isinstance(path, np.ndarray):
        raise TypeError("an array is not a name; World.from_numpy makes a world of it")
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ValueError("a name cannot hold a null character")
    return encoded


def as_text(name: str, text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"the {name} must be a string, not {type(text).__name__}")
    if not text:
        raise ValueError(f"the {name} is empty")
    return text


def as_setting(rule: str | None, board: str | None) -> tuple[str, str]:
    return "" if rule is None else as_text("rule", rule), "" if board is None else as_text("board", board)


def as_soup(
    size: Size, density: float, seed: int, index: int, symmetry: str, root: str | None
) -> tuple[Size, float, int, int, str, str | None]:
    symmetry = as_text("symmetry", symmetry)
    return as_size(size), float(density), as_count("seed", seed), as_count("index", index), symmetry, root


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
