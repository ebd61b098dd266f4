"""Takes the pages of results from a running search, and keeps them for further passes."""

from __future__ import annotations

import itertools
import os
import tempfile
import threading
import weakref
from collections.abc import Iterator
from typing import IO

from . import _native
from ._errors import Error, OutputError, UsageError
from ._tasks import Listener, follow, require_process

BYTES_IN_MEMORY = 64 << 20


class PageStore:
    """Holds the first pages in memory, and the rest in a temporary file that has no name."""

    def __init__(self) -> None:
        self._pages: list[_native.Page | tuple[int, int]] = []  # Or its offset and size in the file.
        self._bytes = 0
        self._file: IO[bytes] | None = None

    def append(self, page: _native.Page) -> None:
        self._bytes += page.size
        if self._bytes <= BYTES_IN_MEMORY:
            self._pages.append(page)
            return
        try:
            if self._file is None:
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                weakref.finalize(self, self._file.close).atexit = False
            self._pages.append((self._file.tell(), self._file.write(page.encode())))
            self._file.flush()
        except OSError as error:
            advice = "set TMPDIR to a larger folder, or search with keep=False"
            raise OutputError(f"cannot keep the results in a temporary file: {error}; {advice}") from error

    def __getitem__(self, number: int) -> _native.Page:
        page = self._pages[number]
        if not isinstance(page, tuple):
            return page
        assert self._file is not None
        offset, size = page
        # Forked processes share the file's position, so reading must not move it.
        parts = []
        while size > 0:
            parts.append(os.pread(self._file.fileno(), size, offset))
            offset, size = offset + len(parts[-1]), size - len(parts[-1])
        return _native.decode_page(b"".join(parts))


class RunningSearch:
    """Iterating gives all its pages from the first. Threads may share it."""

    def __init__(
        self,
        task: _native.Task[_native.Run | _native.Page | bytes],
        queries: Iterator[bytes] | None,
        listen: Listener,
        keep: bool,
    ) -> None:
        self._task, self._listen = task, listen
        self._process = os.getpid()
        self._lock = threading.RLock()
        self._parcels: Iterator[_native.Run | _native.Page | bytes] = follow(task, listen, queries)
        self._store = PageStore() if keep else None
        self._fetched = 0
        self._stats = b""
        self._has_ended = False
        self._failure: Exception | None = None
        run = next(self._parcels)
        assert isinstance(run, _native.Run)
        self._run: _native.Run | None = run

    def __iter__(self) -> Iterator[_native.Page]:
        number = 0
        while (page := self._page(number)) is not None:
            yield page
            number += 1

    def wait_for_first_page(self) -> None:
        """Without this, a loop that only collects results would run all its searches at once."""
        self._parcels = itertools.chain([next(self._parcels)], self._parcels)

    def run(self) -> _native.Run:
        """What reports are made with."""
        require_process(self._process)
        if self._run is None:
            raise UsageError("the results are closed")
        return self._run

    def stats(self) -> bytes:
        require_process(self._process)
        while not self._has_ended:
            with self._lock:
                self._fetch()
        return self._stats

    def listen(self, task: _native.Task[object]) -> None:
        """To a task that makes a report, whose warnings may come by way of the search."""
        self._listen(task)
        self._listen(self._task)

    def cancel(self) -> None:
        if not self._has_ended:
            self._failure = self._failure or Error("the search was cancelled")
            self._task.cancel()

    def close(self) -> None:
        self.cancel()
        self._store = self._run = None
        self._parcels = iter(())

    def _page(self, number: int) -> _native.Page | None:
        store = self._store
        if self._has_ended and store is not None:  # This much works in a forked process too.
            return store[number] if number < self._fetched else None
        self.run()
        with self._lock:
            if number == self._fetched:
                return self._fetch()
            if store is None:
                raise UsageError(
                    "with keep=False the results can be gone through only once, and not after stats"
                )
            return store[number]

    def _fetch(self) -> _native.Page | None:
        if self._failure:
            raise self._failure
        try:
            for parcel in self._parcels:
                if isinstance(parcel, _native.Page):
                    if self._store is not None:
                        self._store.append(parcel)
                    self._fetched += 1
                    return parcel
                assert isinstance(parcel, bytes)
                self._stats = parcel
            if self._failure:
                raise self._failure
        except BaseException as error:
            # A later pass must not take the results so far for all of them.
            self._failure = error if isinstance(error, Exception) else None
            self.cancel()
            raise
        self._has_ended = True
        return None
