"""What passes between a worker and its parent, and how."""

import pickle
from contextlib import suppress
from queue import SimpleQueue
from types import FunctionType
from typing import IO, Any

import cloudpickle

from samefold.messages import reason_for

READY = b"samefold is ready\n"
"""A worker's messages follow this. What Python printed as it started is skipped."""


class WorkerDied(Exception):
    """The text says why, as a sentence for the user."""

    kept: bytes | None = None
    """What the call had last handed to `Attempt.keep`."""


class StepFailed(Exception):
    """A step raised something unforeseen. The text is its traceback."""


def not_pickled(error: Exception) -> WorkerDied:
    return WorkerDied(f"{reason_for(error).rstrip('.')}. With `cores=1` nothing is pickled.")


def write(pipe: IO[bytes] | None, message: object) -> None:
    assert pipe
    pickle.dump(message, pipe)
    pipe.flush()


def read(pipe: IO[bytes], messages: SimpleQueue[Any]) -> None:
    with pipe, suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            messages.put(pickle.load(pipe))


# A notebook's class travels as a copy. If the copy came back, cloudpickle would write its methods
# over the user's own. So both sides number the classes and functions, and the number comes back.


class Sender(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.definitions: dict[int, object] = {}

    def persistent_id(self, value: object) -> None:
        if isinstance(value, type | FunctionType):
            self.definitions[id(value)] = value


class Replier(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: IO[bytes], definitions: list[object]) -> None:
        super().__init__(file)
        self._numbers = {id(value): number for number, value in enumerate(definitions)}

    def persistent_id(self, value: object) -> int | None:
        return self._numbers.get(id(value))


class Receiver(pickle.Unpickler):
    def __init__(self, file: IO[bytes], sender: Sender) -> None:
        super().__init__(file)
        self._definitions = list(sender.definitions.values())

    def persistent_load(self, number: int) -> object:
        return self._definitions[number]
