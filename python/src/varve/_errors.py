"""The exceptions of DB-API 2.0."""

from collections.abc import Sequence
from typing import NamedTuple


class Problem(NamedTuple):
    """What is wrong, and what to do about it."""

    fact: str
    next: str


class Warning(Exception):
    """Never raised. Warnings go to the logger `varve`."""


class Error(Exception):
    """Any failure. The table that it was about is left as it was."""

    problems: Sequence[Problem] = ()


class InterfaceError(Error):
    """A connection or a cursor was used after it was closed."""


class DatabaseError(Error):
    """A failure of the lake's."""


class DataError(DatabaseError):
    """The data was refused, or a check found a difference: exit 1."""


class ProgrammingError(DatabaseError):
    """The call or the SQL needs fixing: exit 2."""


class OperationalError(DatabaseError):
    """Another writer won, or storage failed: exit 3."""


class InternalError(DatabaseError):
    """A bug in Varve: exit 4."""


class IntegrityError(DatabaseError):
    """Never raised. A broken constraint is a `DataError`."""


class NotSupportedError(DatabaseError):
    """A part of DB-API that Varve lacks."""


def failure(exit_code: int, problems: Sequence[Problem]) -> Error:
    kind = (DataError, ProgrammingError, OperationalError, InternalError)[exit_code - 1]
    error = kind("\n".join(f"{problem.fact}\n  next: {problem.next}" for problem in problems))
    error.problems = problems
    return error
