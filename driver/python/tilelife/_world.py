"""World: a pattern of any size, and its rule and generation."""

from __future__ import annotations

import math
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arguments import Path, Size, as_cell, as_count, as_path, as_size, as_soup, as_text
from ._arrays import as_grid, as_pairs, bytes_of
from ._calls import Engine, Handle, Result, run
from ._core import LimitError

AnyWorld = TypeVar("AnyWorld", bound="World")

_QUICK_SECONDS = 0.02
_QUICK_CELLS = 2**20


class Bounds(NamedTuple):
    """The smallest rectangle that holds the live cells. It includes all four edges."""

    min_x: int
    min_y: int
    max_x: int
    max_y: int

    @property
    def width(self) -> int:
        """In cells."""
        return self.max_x - self.min_x + 1

    @property
    def height(self) -> int:
        """In cells."""
        return self.max_y - self.min_y + 1


class World:
    """Live cells, a rule and a generation. x grows rightward and y downward.

    `pattern` is whatever `tilelife run` takes: a file, a built-in name such as "gosper-gun", an apgcode, or
    an RLE such as "b2o$2o$bo!". With none, the world is empty.

    `rule` and `board`, such as "B36/S23" and "torus" or "walls:100x80", override the pattern's own.
    `engine` is "auto", "tiles" or "hash", and never changes a result. By default a world uses all the
    cores, and at most three quarters of the free memory; `max_memory` is in bytes.

    Use it from one thread at a time. A call that meets another raises RuntimeError.
    """

    _handle: Handle
    # Whether the last change was a step that took no time, in which case a call needs no thread of its own.
    _is_light: bool

    def __init__(
        self,
        pattern: Path | None = None,
        *,
        rule: str | None = None,
        board: str | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> None:
        self._handle = handle = Handle(engine, threads, max_memory, rule, board)
        self._change(lambda: handle.clear() if pattern is None else handle.load(as_path(pattern)))
        _warn(handle.warnings())

    @classmethod
    def from_numpy(
        cls: type[AnyWorld],
        array: ArrayLike,
        *,
        rule: str | None = None,
        board: str | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> AnyWorld:
        """Make a world whose cell (x, y) is alive unless array[y, x] is 0. It is an open plane by default."""
        handle = Handle(engine, threads, max_memory, rule, board)
        return cls._made(handle, lambda new: new.load_array(bytes_of(as_grid(array))))

    @classmethod
    def parse(
        cls: type[AnyWorld],
        text: str | bytes,
        *,
        rule: str | None = None,
        board: str | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> AnyWorld:
        """Make a world from the contents of a pattern file, in any format."""
        data = text.encode() if isinstance(text, str) else text
        handle = Handle(engine, threads, max_memory, rule, board)
        return cls._made(handle, lambda new: new.parse(data))

    @classmethod
    def soup(
        cls: type[AnyWorld],
        size: Size = (16, 16),
        *,
        density: float = 0.5,
        seed: int = 1,
        index: int = 0,
        symmetry: str = "C1",
        root: str | None = None,
        rule: str | None = None,
        board: str | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> AnyWorld:
        """Make the random cells of `tilelife run --soup`. `size` is (width, height).

        With a `root`, make Catagolue's soup whose id is the root followed by the index.
        """
        soup = as_soup(size, density, seed, index, symmetry, root)
        handle = Handle(engine, threads, max_memory, rule, board)
        return cls._made(handle, lambda new: new.load_soup(soup))

    @classmethod
    def scatter(
        cls: type[AnyWorld],
        pattern: World | Path,
        count: int,
        area: Size,
        *,
        seed: int = 1,
        rule: str | None = None,
        board: str | None = None,
        engine: Engine = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
    ) -> AnyWorld:
        """Make copies of a pattern, placed and turned at random, as `tilelife run --scatter` does."""
        one, how = _handle_of(pattern), (as_count("count", count), *as_size(area), as_count("seed", seed))
        handle = Handle(engine, threads, max_memory, rule, board)
        return cls._made(handle, lambda new: new.load_scatter(one, *how), one)

    def copy(self: AnyWorld) -> AnyWorld:
        """Return a world that is the same now, and changes on its own."""
        return self._made(
            Handle(*self._handle.options), lambda new: new.load_copy(self._handle), self._handle
        )

    def step(self, generations: int = 1) -> None:
        """Advance by so many generations. Ctrl-C or a LimitError leaves the world at a whole one."""
        left, handle = as_count("generations", generations), self._handle.ready()
        if left == 0:
            return
        start = time.monotonic()
        if self._is_light:
            self._is_light = False
            left = handle.step(left, _QUICK_SECONDS)
        if left > 0:
            run(lambda: handle.step(left, math.inf), handle)
        self._is_light = time.monotonic() - start < _QUICK_SECONDS

    def set(self, x: int, y: int, alive: bool = True) -> None:
        """Make one cell live or dead."""
        self._handle.ready().set(*as_cell(x, y), bool(alive))

    def set_cells(self, cells: NDArray[Any] | Iterable[tuple[int, int]], alive: bool = True) -> None:
        """Make cells live or dead. They are (x, y) pairs, or an array of shape (count, 2)."""
        pairs = as_pairs(cells)
        self._change(lambda: self._handle.set_cells(pairs, bool(alive)))

    def place(
        self, pattern: World | Path, x: int = 0, y: int = 0, *, turn: int = 0, flip: bool = False
    ) -> None:
        """Add the live cells of a pattern, with the top left of their bounds at (x, y).

        They are first turned by 0, 90, 180 or 270 degrees clockwise, and then perhaps flipped left to right.
        A world that was given a rule keeps it. Otherwise it takes the rule that the pattern names, and raises
        ValueError if its own file or an earlier pattern named another, or it has been stepped under another.
        """
        other, corner, degrees = _handle_of(pattern), as_cell(x, y), as_count("turn", turn, bits=31)
        self._change(lambda: self._handle.place(other, *corner, degrees, bool(flip)), other)

    @property
    def rule(self) -> str:
        """The rule in its usual spelling. It may be assigned, and a board then stays."""
        return self._handle.ready().rule()

    @rule.setter
    def rule(self, rule: str) -> None:
        text = as_text("rule", rule)
        self._change(lambda: self._handle.set_rule(text))

    @property
    def board(self) -> str | None:
        """Such as "torus:100x80", or None if the world is not a board."""
        return self._handle.ready().board() or None

    @property
    def generation(self) -> int:
        """From 0 to 2**64 - 1."""
        return self._handle.ready().generation()

    @property
    def population(self) -> int:
        """The exact number of live cells, however large."""
        return int(run(self._handle.population, self._handle, quick=self._is_light))

    @property
    def bounds(self) -> Bounds | None:
        """Where the live cells are, or None if there are none."""
        corners = run(self._handle.bounds, self._handle, quick=self._is_light)
        return None if corners is None else Bounds(*corners)

    @property
    def digest(self) -> int:
        """A fingerprint of the cells and their places. `--digest` prints it as f"{digest:016x}"."""
        return self._visit_cells(self._handle.digest)

    def alive(self, x: int, y: int) -> bool:
        """Say whether one cell lives."""
        return self._handle.ready().alive(*as_cell(x, y))

    def cells(self) -> NDArray[np.int64]:
        """Return the live cells in reading order, as rows of (x, y)."""
        return np.frombuffer(self._visit_cells(self._handle.cells), np.int64).reshape(-1, 2)

    def to_numpy(
        self, x: int | None = None, y: int | None = None, width: int | None = None, height: int | None = None
    ) -> NDArray[np.uint8]:
        """Return a rectangle as 0 and 1, in shape (height, width). By default the board, else the bounds."""
        if x is None or y is None or width is None or height is None:
            if (x, y, width, height) != (None,) * 4:
                raise TypeError("give all of x, y, width and height, or none")
            box = self._extent() or Bounds(0, 0, -1, -1)
            x, y, width, height = box.min_x, box.min_y, box.width, box.height
        corner, shape = as_cell(x, y), (as_count("height", height), as_count("width", width))
        if math.prod(shape) > (limit := self._handle.ready().memory_limit()):
            raise LimitError(
                f"an array of {width:,} by {height:,} cells would pass the memory limit of {limit:,} bytes; "
                "ask for a smaller rectangle"
            )
        cells = np.empty(shape, np.uint8)
        if cells.size > 0:
            quick = self._is_light and cells.size <= _QUICK_CELLS
            run(lambda: self._handle.to_array(*corner, cells), self._handle, quick=quick)
        return cells

    def to_rle(self) -> str:
        """Return the text of an RLE file, which keeps the rule, the position and the generation."""
        return self._visit_cells(lambda: self._handle.serialize("rle")).decode(errors="replace")

    def to_png(self, size: int = 800) -> bytes:
        """Return the picture that `save` draws, at most `size` pixels wide and high. Jupyter shows this.

        It has the body of the pattern, and says where that is and what lies outside, if there is room to.
        """
        pixels = as_count("size", size, 1, 14)
        return run(lambda: self._handle.to_png(pixels), self._handle)

    def save(self, path: Path) -> None:
        """Write a pattern file or a .png, as `tilelife run -o` does, and warn of what its format drops."""
        name = as_path(path)
        _warn(
            f"{name.decode(errors='replace')}: {loss}"
            for loss in run(lambda: self._handle.save(name), self._handle)
        )

    def __eq__(self, other: object) -> bool:
        """Equal worlds have the same cells in the same places, and the same rule, board and generation."""
        if not isinstance(other, World):
            return NotImplemented
        theirs = other._handle
        return run(lambda: self._handle.equals(theirs), self._handle, theirs)

    def __repr__(self) -> str:
        try:
            text = f"{self.rule}{f' on {self.board}' if self.board else ''}, generation {self.generation:,}, "
            text += f"population {self.population:,}"
            if box := self.bounds:
                text += f" in {box.width}x{box.height} at ({box.min_x}, {box.min_y})"
        except RuntimeError:
            text = "in use by another thread"
        return f"<tilelife.World {text}>"

    def _repr_png_(self) -> bytes:
        return self.to_png()

    def __copy__(self: AnyWorld) -> AnyWorld:
        return self.copy()

    def __deepcopy__(self: AnyWorld, memo: object) -> AnyWorld:
        return self.copy()

    # Users store pickles, so this form must stay readable.
    def __getstate__(self) -> tuple[bytes, tuple[Engine, int | None, int | None]]:
        return run(lambda: self._handle.serialize("tiles"), self._handle), self._handle.options

    def __setstate__(self, state: tuple[bytes, tuple[Engine, int | None, int | None]]) -> None:
        snapshot, options = state
        self._handle = Handle(*options)
        self._change(lambda: self._handle.parse(snapshot))

    @classmethod
    def _made(
        cls: type[AnyWorld], handle: Handle, load: Callable[[Handle], None], *others: Handle
    ) -> AnyWorld:
        world = cls.__new__(cls)
        world._handle = handle
        world._change(lambda: load(handle), *others)
        _warn(handle.warnings())
        return world

    def _change(self, work: Callable[[], None], *others: Handle) -> None:
        self._is_light = False
        run(work, self._handle, *others)

    def _visit_cells(self, work: Callable[[], Result]) -> Result:
        return run(work, self._handle, quick=self._is_light and self.population <= _QUICK_CELLS)

    def _extent(self) -> Bounds | None:
        if (board := self.board) is None:
            return self.bounds
        width, height = board.partition(":")[2].split("x")
        return Bounds(0, 0, int(width) - 1, int(height) - 1)


def _warn(messages: Iterable[str]) -> None:
    for message in messages:
        # Python shows a warning once for each line, so the line must be the caller's own.
        modules = (frame.f_globals.get("__package__") for frame, _ in traceback.walk_stack(sys._getframe()))
        level = next(level for level, package in enumerate([*modules, None], 1) if package != __package__)
        warnings.warn(message.replace(": warning: ", ": ", 1), stacklevel=level)


def _handle_of(pattern: World | Path) -> Handle:
    return (pattern if isinstance(pattern, World) else World(pattern))._handle
