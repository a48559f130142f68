"""How long calls answer Ctrl-C.

Python runs signal handlers only on its main thread, and only between calls. So that thread hands a call
that may be long to another, and waits. If a handler raises, the library is told to stop. The few steps
that cannot, such as a read from an idle pipe, are left to finish behind the scenes.
"""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Literal, TypeAlias, TypeVar, get_args

from . import _core
from ._arguments import as_count, as_text

Engine: TypeAlias = Literal["auto", "tiles", "hash"]
Result = TypeVar("Result")

_ENGINES = get_args(Engine)
# A signal that reaches another thread does not wake this one.
_SECONDS_BETWEEN_LOOKS = 0.05
_SECONDS_TO_STOP = 0.3


class Handle(_core.Handle):
    """The library's world, and the interrupted call that may still have it."""

    def __init__(
        self,
        engine: Engine = "auto",
        threads: int | None = None,
        max_memory: int | None = None,
        rule: str | None = None,
        board: str | None = None,
    ):
        if engine not in _ENGINES:
            raise ValueError(f"{engine!r} is not an engine; choose auto, tiles or hash")
        super().__init__(
            _ENGINES.index(engine),
            0 if threads is None else as_count("threads", threads, 1, 31),
            0 if max_memory is None else as_count("max_memory", max_memory, 1),
            "" if rule is None else as_text("rule", rule),
            "" if board is None else as_text("board", board),
        )
        self.options = (engine, threads, max_memory)
        self.interrupted: Future[Any] | None = None
        self.interrupted_in = 0

    def ready(self) -> "Handle":
        if (call := self.interrupted) is not None:
            # A forked process does not have the thread that would end the call.
            if os.getpid() == self.interrupted_in:
                _await(call)
            self.set_stop(False)
            self.interrupted = None
        return self


def _await(call: Future[Any]) -> None:
    while not call.done():
        wait([call], _SECONDS_BETWEEN_LOOKS)


def _fulfil(call: Future[Result], work: Callable[[], Result]) -> None:
    if call.set_running_or_notify_cancel():
        try:
            call.set_result(work())
        except Exception as error:  # noqa: BLE001 - the waiting thread raises it
            call.set_exception(error)


def run(work: Callable[[], Result], *handles: Handle, quick: bool = False) -> Result:
    """Calls `work`, which uses these handles. A `quick` call is one that is sure to end soon."""
    for handle in handles:
        handle.ready()
    if quick or threading.current_thread() is not threading.main_thread():
        return work()
    call: Future[Result] = Future()
    try:
        threading.Thread(target=_fulfil, args=(call, work), name="tilelife", daemon=True).start()
        _await(call)
    except BaseException:
        if not call.cancel():
            for handle in handles:
                handle.interrupted, handle.interrupted_in = call, os.getpid()
                handle.set_stop(True)
            wait([call], _SECONDS_TO_STOP)
        raise
    return call.result()
