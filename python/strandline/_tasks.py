"""Serves the extension's tasks from the calling thread, where generators, warnings and Ctrl-C belong."""

from __future__ import annotations

import inspect
import logging
import os
import warnings
from collections.abc import Callable, Generator, Iterable
from typing import Any, TypeVar

from . import _native
from ._errors import StrandlineWarning, UsageError

Parcel = TypeVar("Parcel")

# A task's news ends a wait at once. This only bounds the delay of Ctrl-C.
SECONDS_BETWEEN_SIGNALS = 0.05


def level_of_user() -> int:
    """The `stacklevel` at which the caller of this function finds the first frame outside the package."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    return level


class Listener:
    """Passes on each message once: warnings as warnings, and advice and notes to the logger "strandline"."""

    def __init__(self, quiet: bool | None = None) -> None:
        self._quiet = quiet
        self._heard: set[str] = set()

    def __call__(self, task: _native.Task[Any]) -> None:
        for kind, text in task.take_messages():
            if text in self._heard:
                continue
            self._heard.add(text)
            if kind == "warning":
                warnings.warn(text, StrandlineWarning, stacklevel=level_of_user())
            elif not self._quiet:
                logging.getLogger("strandline").log(
                    logging.WARNING if kind == "advice" else logging.INFO, text
                )


def require_process(process: int) -> None:
    """A task's thread does not survive a fork."""
    if os.getpid() != process:
        raise UsageError(
            "this belongs to the process that this one was forked from; hand over a list of its items, "
            "or search again here"
        )


def follow(
    task: _native.Task[Parcel],
    listen: Callable[[_native.Task[Any]], None],
    inputs: Iterable[bytes | _native.Page] | None = None,
) -> Generator[Parcel, None, None]:
    """Yields what the task delivers, and gives it `inputs` as it asks for them. An exception cancels it."""
    remaining, process = iter(inputs or ()), os.getpid()
    try:
        while not task.has_ended():
            task.wait(SECONDS_BETWEEN_SIGNALS)
            listen(task)
            if (parcel := task.take()) is not None:
                yield parcel
                require_process(process)
            elif task.wants_input():
                task.give(next(remaining, None))
        listen(task)  # A listener may hear other tasks too.
    except GeneratorExit:
        raise  # The task stops when it is freed, and the garbage collector should not wait for that.
    except BaseException:
        task.cancel()
        raise
