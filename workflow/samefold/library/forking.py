"""Workers that are copies of this process. They need no seconds of imports, and share the table."""

import multiprocessing
import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

from samefold.config import Config
from samefold.models.recipe import Recipe

T = TypeVar("T")
_inherited: list[Callable[[], Any]] = []


def is_safe_to_fork(config: Config) -> bool:
    """macOS's libraries do not survive a fork, nor may a GPU or the threads of a user's own."""
    may_have_children = not multiprocessing.current_process().daemon
    recipes = [Recipe.of(config, config.datasets[0], model) for model in config.models]
    settings = [item.model_dump() for item in (config, *recipes)]
    return sys.platform == "linux" and may_have_children and not _has_estimator(settings)


def forked_results(
    calls: Sequence[Callable[[], T]], cores: int, time_limit: float | None
) -> Iterator[T]:
    """As they come. Like joblib, it raises when a worker dies or no result comes in time."""
    others, context = multiprocessing.active_children(), multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(cores, len(calls)), context, _prepare, (calls,))
    finished: SimpleQueue[Future[T]] = SimpleQueue()
    # The first call forks. A child of a thread that has used OpenMP would wait for its team.
    with ThreadPoolExecutor(1) as fresh_thread, warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*multi-threaded.*fork", DeprecationWarning)
        fresh_thread.submit(pool.submit, int).result()
    workers = [child for child in multiprocessing.active_children() if child not in others]
    try:
        for number in range(len(calls)):
            pool.submit(_call, number).add_done_callback(finished.put)
        for _ in calls:
            yield finished.get(timeout=time_limit).result()
    except BaseException as error:
        for worker in workers:
            worker.kill()
        if isinstance(error, Empty):
            raise multiprocessing.TimeoutError from None
        raise
    finally:
        pool.shutdown()


def _has_estimator(settings: object) -> bool:
    if isinstance(settings, dict):
        return settings.get("estimator") is not None or _has_estimator(list(settings.values()))
    return isinstance(settings, list | tuple) and any(map(_has_estimator, settings))


def _prepare(calls: Sequence[Callable[[], Any]]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides what Ctrl-C ends.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    threadpool_limits(1)
    _inherited[:] = calls


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _call(number: int) -> Any:
    return _inherited[number]()
