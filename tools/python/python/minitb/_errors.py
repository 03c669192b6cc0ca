"""The exceptions. Each message names the cause, and a remedy where there is one."""


class Error(Exception):
    """The base of them all."""


class InputError(Error, ValueError):
    """A position, move or option that is malformed, illegal or past a limit."""


class MissingTableError(Error, LookupError):
    """A table that is in none of the folders."""


class DamagedTableError(Error):
    """A table file that cannot be trusted, or that a later release has written."""


class FileError(Error, OSError):
    """The system has refused to read or write."""


class ResourceError(Error):
    """Work that does not fit the memory or the disk, and was not begun."""


class CheckError(Error):
    """A check of the tables that has not passed."""
