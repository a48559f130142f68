import numpy as np
import pytest

import tilelife
from tilelife import World

TYPES = [bool, "i1", "u1", "i2", ">u2", "i4", "i8", "u8", "f2", "f4", ">f8", np.longdouble]


def noise(*shape):
    return np.random.default_rng(shape).integers(0, 2, shape, np.uint8)


def plainly(array, generations, board="torus", births=(3,), survivals=(2, 3)):
    cells = array != 0
    *leading, height, width = cells.shape
    margins = [(0, 0)] * len(leading) + [(1, 1)] * 2
    for _ in range(generations):
        padded = np.pad(cells, margins, "wrap" if board == "torus" else "constant").astype(np.uint8)
        around = sum(padded[..., y : y + height, x : x + width] for y in range(3) for x in range(3)) - cells
        cells = np.where(cells, np.isin(around, survivals), np.isin(around, births))
    return cells


@pytest.mark.parametrize("board", ["torus", "walls"])
@pytest.mark.parametrize("shape", [(1, 1), (1, 70), (2, 2), (65, 3), (64, 64), (130, 127), (1030, 1100)])
def test_step_agrees_with_plain_numpy(shape, board):
    cells = noise(*shape)
    for generations in (0, 1, 18):
        assert np.array_equal(
            tilelife.step(cells, generations, board=board), plainly(cells, generations, board)
        )


@pytest.mark.parametrize("board", ["torus", "walls"])
@pytest.mark.parametrize(
    "shape", [(1, 9, 9), (513, 8, 8), (1025, 3, 13), (2, 3, 50, 5, 71), (3, 90, 100), (2, 1030, 1100)]
)
def test_each_board_of_a_stack_goes_its_own_way(shape, board):
    boards = noise(*shape)
    frames = tilelife.history(boards, 5, 2, "B036/S23", board, threads=3)
    assert frames.shape == (3, *shape)
    for frame, generations in zip(frames, (0, 2, 4), strict=True):
        assert np.array_equal(frame, plainly(boards, generations, board, (0, 3, 6)))
    assert np.array_equal(tilelife.step(boards, 3, board=board), plainly(boards, 3, board))


def test_a_stack_keeps_its_type_whatever_its_strides_and_may_be_empty():
    boards = noise(6, 7, 40).astype("f4").T
    frames = tilelife.history(boards, 2)
    assert frames.dtype == boards.dtype
    assert np.array_equal(frames, [boards, plainly(boards, 1), plainly(boards, 2)])
    assert tilelife.history(boards[:0], 2).shape == (3, 0, 7, 6)
    boards[30, 2, 1] = np.nan
    with pytest.raises(ValueError, match=r"x = 1, y = 2 of board \[30\] is NaN"):
        tilelife.step(boards)


def test_a_history_that_would_not_fit_is_refused():
    boards = noise(10, 10, 10)
    assert len(tilelife.history(boards, 999, max_memory=10**6)) == 1000
    for array, generations in [(boards, 1000), (boards.astype(float), 200)]:
        with pytest.raises(tilelife.LimitError, match="history would need"):
            tilelife.history(array, generations, max_memory=10**6)
    with pytest.raises(tilelife.LimitError):
        tilelife.history(boards, 2**64 - 1)
    with pytest.raises(ValueError, match="every"):
        tilelife.history(boards, 5, 0)


def test_no_step_depends_on_the_one_before():
    rules = {"B3/S23": [(3,), (2, 3)], "B36/S23": [(3, 6), (2, 3)], "B01/S2": [(0, 1), (2,)]}
    for shape in [(40, 90), (90, 40), (7, 7)]:
        for board in ("walls", "torus"):
            for rule, counts in rules.items():
                for cells in (noise(*shape), np.zeros(shape)):
                    assert np.array_equal(
                        tilelife.step(cells, 3, rule, board), plainly(cells, 3, board, *counts)
                    )


@pytest.mark.parametrize("dtype", TYPES)
def test_any_type_and_strides_give_a_new_array_of_that_type(dtype):
    whole = noise(70, 150).astype(dtype)
    whole.flags.writeable = False
    for cells in (whole, whole.T, whole[::-1, ::2], whole[3:, 1:-1], np.broadcast_to(whole[0], (5, 150))):
        after = tilelife.step(cells, 2)
        assert after.dtype == cells.dtype
        assert after.flags.writeable
        assert np.array_equal(after, plainly(cells, 2))
        assert np.array_equal(World.from_numpy(cells).to_numpy(0, 0, *cells.shape[::-1]), cells)


@pytest.mark.parametrize(
    ("dtype", "dead", "live"),
    [
        ("u1", 0, [128, 255, 2]),
        ("i1", 0, [-128, -1, 64]),
        ("i8", 0, [256, 2**40, -(2**63)]),
        ("f8", -0.0, [0.25, -np.inf, 5e-324]),
    ],
)
def test_every_value_but_zero_is_alive(dtype, dead, live):
    assert tilelife.step(np.array([[dead, *live]], dtype), 0).tolist() == [[0, 1, 1, 1]]


@pytest.mark.parametrize(
    "array",
    [np.zeros(5), np.array([[0, 1, 0], [0, 0, np.nan]]), np.array([[np.nan]], "f2")],
)
def test_a_bad_array_gets_the_programs_message(array, program):
    np.save("bad.npy", array)
    for take in (tilelife.step, World.from_numpy):
        with pytest.raises(ValueError) as error:
            take(array)
        assert str(error.value) in program("run bad.npy").stderr


def test_a_stack_is_not_a_world():
    with pytest.raises(ValueError, match=r"a board's is \(height, width\)"):
        World.from_numpy(np.zeros((2, 3, 4)))


@pytest.mark.parametrize("take", [tilelife.step, World.from_numpy])
def test_an_array_with_no_sure_reading_is_refused(take) -> None:
    signs = 2 * noise(9, 9).astype("i1") - 1
    for array in (
        signs,
        signs.astype(int).T,
        25 + 230 * noise(9, 9),
        np.random.default_rng(1).random((9, 9)),
    ):
        with pytest.raises(ValueError, match="several values and no 0"):
            take(array)
    with pytest.raises(ValueError, match="list of"):
        take(World("glider").cells())
    for dtype in (bool, "u1", int, float):
        assert World.from_numpy(np.full((3, 3), 7, dtype)).population == 9


@pytest.mark.parametrize("threads", [1, 8])
def test_a_small_step_makes_no_thread_or_handle(threads: int, monkeypatch: pytest.MonkeyPatch) -> None:
    cells = noise(32, 32)
    expected = tilelife.step(cells)
    monkeypatch.delattr("threading.Thread")
    monkeypatch.setattr("tilelife._calls.Handle.__init__", None)
    assert np.array_equal(tilelife.step(cells, threads=threads), expected)


@pytest.mark.parametrize(
    "array", [np.zeros((0, 4)), np.zeros((3, 4, 0)), np.zeros((2, 2), complex), [["a"]], [[None]], 7]
)
def test_other_things_are_not_boards(array):
    with pytest.raises(ValueError, match="shape|type"):
        tilelife.step(array)


def test_bad_options_spoil_no_later_step(program):
    cells = noise(8, 8)
    with pytest.raises(ValueError) as error:
        tilelife.step(cells, rule="B9/S23")
    assert str(error.value) in program("run glider -r B9/S23").stderr
    for options in [
        {"generations": -1},
        {"board": "torus:4x4"},
        {"rule": "B3/S23:T8,8"},
        {"rule": ""},
        {"threads": 0},
    ]:
        with pytest.raises(ValueError):
            tilelife.step(cells, **options)
    assert np.array_equal(tilelife.step(cells), plainly(cells, 1))


@pytest.mark.parametrize("engine", ["tiles", "hash"])
def test_any_rectangle_comes_out(engine):
    cells = noise(200, 200)
    world = World(engine=engine)
    world.place(World.from_numpy(cells), -100, -100)
    plane = np.pad(cells, 100)
    for x, y, width, height in [
        (-200, -200, 400, 400),
        (-65, -1, 130, 2),
        (3, 70, 5, 90),
        (150, 0, 9, 9),
        (0, 0, 0, 3),
    ]:
        expected = plane[200 + y : 200 + y + height, 200 + x : 200 + x + width]
        assert np.array_equal(world.to_numpy(x, y, width, height), expected)
    assert np.array_equal(world.to_numpy(), cells)
    assert np.array_equal(world.cells(), np.argwhere(cells)[:, ::-1] - 100)


def test_an_array_lies_where_its_file_would(program):
    np.save("cells.npy", cells := noise(33, 71))
    for options, flags in [
        ({}, ""),
        ({"board": "walls:80x40"}, "--board walls:80x40"),
        ({"rule": "B3/S23:T90,50"}, "-r B3/S23:T90,50"),
    ]:
        world = World.from_numpy(cells, **options)
        world.step(60)
        assert world.digest == program.digest(f"cells.npy {flags}", 60)
    with pytest.raises(ValueError, match="outside the grid"):
        World.from_numpy(cells, board="torus:10x10")


def test_the_default_rectangle_is_the_board_or_the_bounds():
    assert World(board="walls:5x3").to_numpy().shape == (3, 5)
    assert World().to_numpy().shape == (0, 0)
    with pytest.raises(TypeError):
        World().to_numpy(0, 0)
    with pytest.raises(ValueError, match="range of coordinates"):
        World().to_numpy(2**61 - 1, 0, 2, 1)


@pytest.mark.parametrize("count", [1, 300])
def test_boards_that_repeat_leap_to_any_generation(count):
    boards = np.zeros((count, 16, 16), np.uint8)
    boards[:, :3, :3] = [[0, 1, 0], [0, 0, 1], [1, 1, 1]]
    assert (tilelife.step(boards, 64 * 10**15 + 8) == np.roll(boards, (2, 2), (1, 2))).all()
