"""A worker's own side: answer one call after another, and tell the parent when to end one."""

import io
import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import IO, Any

from samefold.engine.messaging import READY, Replier, StepFailed, not_pickled, read, write
from samefold.messages import UserError


@dataclass
class _State:
    pipe: IO[bytes] | None = None
    log: Path | None = None
    deadline: float | None = None
    held: dict[str, Any] = field(default_factory=dict)


_state = _State()


def serve() -> None:
    # The pipes move aside, so that an estimator may print.
    inbox, _state.pipe = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    _state.pipe.write(READY)
    calls: SimpleQueue[tuple[Path, list[str], Path | None, bytes]] = SimpleQueue()

    def read_until_the_parent_ends() -> None:
        read(inbox, calls)
        os._exit(1)

    Thread(target=read_until_the_parent_ends, daemon=True).start()
    import_module("samefold.steps.preload")
    with suppress(BrokenPipeError):
        while True:
            folder, path, _state.log, call = calls.get()
            os.chdir(folder)
            sys.path[:] = [*path, str(folder)]  # For users' own estimators.
            write(_state.pipe, _answer(call))


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """The parent kills this process if the block takes longer. An outer block's clock waits."""
    outer = _state.deadline and _state.deadline - monotonic()
    _allow(seconds)
    try:
        yield
    except (Exception, SystemExit):
        if _state.log:
            traceback.print_exc()
        raise
    finally:
        _allow(outer)


def keep(value: bytes) -> None:
    write(_state.pipe, ("keep", value))


def _allow(seconds: float | None) -> None:
    _state.deadline = None if seconds is None else monotonic() + seconds
    write(_state.pipe, ("limit", seconds))


def _answer(call: bytes) -> tuple[str, object]:
    try:
        sent = pickle.Unpickler(io.BytesIO(call))
        (function, shared, new), definitions = sent.load(), sent.load()
        _state.held |= new
        result = _result(function, {name: _state.held[name] for name in shared})
        Replier(answer := io.BytesIO(), definitions).dump(result)
    except Exception as error:  # A user's estimator may raise anything.
        return "died", not_pickled(error)
    return "answer", answer.getvalue()


def _result(function: Any, shared: dict[str, Any]) -> object:
    try:
        if _state.log:
            with _state.log.open("w") as file:
                os.dup2(file.fileno(), 1)
                os.dup2(file.fileno(), 2)
        return function(**shared)
    except UserError as error:
        return error
    except OSError as error:
        return UserError(f"A file could not be read or written: {error}")
    except Exception:
        return StepFailed(traceback.format_exc())
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
