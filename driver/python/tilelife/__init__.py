"""A fast, exact engine for Conway's Game of Life and every other two-state rule of the 3x3 block.

`step` advances a numpy array of one board or many, and `history` keeps every frame. A `World` holds a
pattern of any size, and `fate` and `census` say what becomes of patterns and soups. Bad input raises
ValueError, a file that cannot be read or written OSError, and a limit LimitError. Long calls release the GIL
and answer Ctrl-C.
"""

from ._arrays import history, step
from ._core import LimitError, version
from ._fates import Fate, census, fate
from ._world import Bounds, World

__all__ = ["Bounds", "Fate", "LimitError", "World", "census", "fate", "history", "step"]
__version__ = version
del version

# Pickles then name nothing private.
Bounds.__module__ = Fate.__module__ = World.__module__ = __name__
