"""Pickles that earlier releases wrote. The samples never change."""

import pickle
from pathlib import Path

import pytest

import tilelife
from tilelife import World


def sample(name: str) -> object:
    return pickle.loads((Path(__file__).parents[1] / "data" / f"version-1-{name}.pickle").read_bytes())


@pytest.mark.parametrize(
    ("name", "pattern", "options", "generations", "population"),
    [
        ("world", "acorn", {"rule": "B36/S23"}, 20, 13),
        ("board", "glider", {"board": "torus:8x6"}, 21, 5),
        ("tree", "gosper-gun", {}, 2**40, 183_251_938_004),
    ],
)
def test_a_world_opens_and_runs_on(
    name: str, pattern: str, options: dict[str, str], generations: int, population: int
) -> None:
    stored, fresh = sample(name), World(pattern, **options)
    assert (stored.generation, stored.population) == (generations, population)
    stored.step(50)
    fresh.step(generations + 50)
    assert stored == fresh


def test_a_fate_and_bounds_open() -> None:
    fate = sample("fate")
    assert isinstance(fate, tilelife.Fate)
    assert (fate.kind, fate.settled_at, fate.census["xq4_153"]) == ("ash", 1103, 6)
    assert sample("bounds") == tilelife.Bounds(min_x=-2, min_y=1, max_x=6, max_y=5)
