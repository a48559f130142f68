"""What becomes of one pattern, and of many soups."""

import json
from types import SimpleNamespace
from typing import Any, Literal

from ._arguments import Path, Size, as_count, as_soup
from ._calls import Handle, run
from ._world import World

_DEFAULT_LIMIT = 100_000


class Fate(SimpleNamespace):
    """The keys of `tilelife fate -f json`, as attributes. One that does not apply is None.

    `population` is that at the generation `settled_at`. A spaceship moves by `dx` and `dy` in each `period`.
    `census` goes from apgcode to count. `source` describes a gun, puffer or rake. `vars(fate)` is all this
    as a dict.
    """

    kind: Literal["dies", "still", "oscillator", "spaceship", "ash", "growing", "unknown", "no"]
    settled_at: int | None
    population: int | None
    period: int | None
    dx: int | None
    dy: int | None
    census: dict[str, int] | None
    source: dict[str, Any] | None


def fate(
    pattern: World | Path,
    *,
    limit: int | None = None,
    period: int | None = None,
    rule: str | None = None,
    board: str | None = None,
) -> Fate:
    """Say what becomes of a pattern, searching up to `limit` generations, 100,000 by default.

    With a `period`, ask only whether it is itself again after so many generations, moved or not. If it is
    not, the kind is "no".
    A World is left as it is, and brings its own rule and board.
    """
    if limit is not None and period is not None:
        raise ValueError("a limit cannot go with a period")
    if not isinstance(pattern, World):
        pattern = World(pattern, rule=rule, board=board)
    elif rule is not None or board is not None:
        raise ValueError("a World has its own rule and board")
    handle = pattern._handle
    if period is None:
        search, generations = handle.fate, as_count("limit", _DEFAULT_LIMIT if limit is None else limit)
    else:
        search, generations = handle.check_period, as_count("period", period, 1)
    return Fate(**json.loads(run(lambda: search(generations), handle)))


def census(
    count: int,
    *,
    size: Size = (16, 16),
    density: float = 0.5,
    seed: int = 1,
    first: int = 0,
    symmetry: str = "C1",
    root: str | None = None,
    rule: str | None = None,
    board: str | None = None,
    limit: int = _DEFAULT_LIMIT,
    threads: int | None = None,
    max_memory: int | None = None,
) -> dict[str, int]:
    """Count the objects that soups leave, by apgcode and with the commonest first, on all the cores.

    The soups are those of `World.soup` with `count` indices from `first`. As in `tilelife batch --census`, a
    soup whose objects are not known counts once, under a label such as "PATHOLOGICAL" or "zz_ERROR".
    """
    soup = as_soup(size, density, seed, first, symmetry, root)
    handle = Handle("auto", threads, max_memory, rule, board)
    counts = run(lambda: handle.census(as_count("count", count), soup, as_count("limit", limit)), handle)
    return dict(sorted(counts.items(), key=lambda item: -item[1]))
