"""Python's values as the library takes them. Whatever it can check itself is left to it."""

import operator
import os
from typing import SupportsIndex, TypeAlias

import numpy as np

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


def as_soup(
    size: Size, density: float, seed: int, index: int, symmetry: str, root: str | None
) -> tuple[int, int, float, int, int, str, str | None]:
    symmetry = as_text("symmetry", symmetry)
    return *as_size(size), float(density), as_count("seed", seed), as_count("index", index), symmetry, root
