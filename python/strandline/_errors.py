"""The exceptions, one for each exit status of the program, and the category of warnings."""


class Error(Exception):
    """The base of Strandline's exceptions. A search that was cancelled raises this one itself."""


class UsageError(Error, ValueError):
    """An option has a wrong value, or does not suit the other options or the sequences."""


class InputError(Error, ValueError):
    """Sequences, IDs or a matrix cannot be read, or an ID is unknown."""


class DatabaseError(Error):
    """A database is missing or damaged, or lacks the taxa that are needed."""


class OutputError(Error, OSError):
    """A file cannot be written."""


class OutOfMemoryError(Error, MemoryError):
    """The work does not fit in the memory or the threads that it may use."""


class GpuError(Error):
    """A GPU cannot be used."""


class StrandlineWarning(UserWarning):
    """Input was dropped or looks wrong, or an option is probably not what was meant."""


BY_EXIT_STATUS = dict(
    enumerate([UsageError, InputError, DatabaseError, OutputError, OutOfMemoryError, GpuError], 1)
)
