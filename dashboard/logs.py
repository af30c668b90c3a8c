"""Logs that say what failed and where, but not its message, which may quote a patient."""

import logging
import threading
import warnings
from traceback import walk_tb
from typing import Any


def keep_data_out_of_logs() -> None:
    """For the whole process, libraries included."""
    logging.setLogRecordFactory(_record)
    threading.excepthook = _log_thread_failure
    warnings.formatwarning = _warning


def places(error: BaseException | None) -> str:
    """A traceback with types in place of messages, the cause first."""
    chain: list[BaseException] = []
    while error is not None and error not in chain:
        chain.append(error)
        error = error.__cause__ or error.__context__
    lines = []
    for one in reversed(chain):
        lines.append(f"{type(one).__module__}.{type(one).__qualname__}")
        lines += (
            f"  {frame.f_code.co_filename}:{line} in {frame.f_code.co_name}"
            for frame, line in walk_tb(one.__traceback__)
        )
    return "\n".join(lines)


def _record(*arguments: Any, **options: Any) -> logging.LogRecord:
    record = logging.LogRecord(*arguments, **options)
    values = record.args if isinstance(record.args, tuple) else (record.args,)
    is_ours = (record.name or "").startswith("woundtrack.")
    if not is_ours and not all(isinstance(value, int | float) for value in values):
        record.args = ()  # A library may be quoting a label, a file's name or a value.
    if isinstance(record.msg, BaseException):
        record.msg = places(record.msg)
    if record.exc_info:
        # asyncio goes on to quote the exception after the first line.
        headline = record.getMessage().partition("\n")[0]
        record.msg, record.args = f"{headline}\n{places(record.exc_info[1])}", ()
        record.exc_info = None
    return record


def _log_thread_failure(failure: threading.ExceptHookArgs) -> None:
    logging.getLogger(__name__).error("A background task failed\n%s", places(failure.exc_value))


def _warning(
    message: object, category: type[Warning], filename: str, lineno: int, line: str | None = None
) -> str:
    return f"{category.__name__} at {filename}:{lineno}\n"
