"""SQLite and PostgreSQL, made to behave alike.

On both, transactions take one write lock in turn, so what a call has checked still holds when it
writes. Those with the `read_only` option take none, and see one moment.
"""

import sqlite3
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext

from woundtrack.core.errors import InputError
from woundtrack.records.errors import (
    DatabaseDamagedError,
    DatabaseDownError,
    DiskFullError,
    StorageError,
)

LOCK_WAIT_SECONDS = 60
_BUSY = "another task has held it for too long"
_WRITE_LOCK = int.from_bytes(b"wound")

_POSTGRESQL_CLIENT = {
    "connect_timeout": "3",
    "tcp_user_timeout": "10000",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "client_encoding": "utf8",
}
_POSTGRESQL_SESSION = f"""
    SET TIME ZONE 'UTC';
    SET lock_timeout = '{LOCK_WAIT_SECONDS}s';
    SET default_transaction_isolation = 'read committed';
    SET tcp_keepalives_idle = 10;  -- A server that has lost its power must not keep the lock.
    SET tcp_keepalives_interval = 2;
    SELECT set_config('synchronous_commit', 'on', false)
        WHERE current_setting('synchronous_commit') = 'off'
"""


def sqlite_engine(path: Path, is_scratch: bool = False) -> Engine:
    """A scratch copy is not synced, and takes rows that break a foreign key, to report them."""
    if not path.exists():
        path.touch(mode=0o600)
    engine = _engine(
        URL.create("sqlite", database=str(path)), connect_args={"timeout": LOCK_WAIT_SECONDS}
    )
    # No WAL: it can corrupt before SQLite 3.51.3, and fails on network drives.
    pragmas = ["foreign_keys=ON", "journal_mode=TRUNCATE", "synchronous=FULL", "secure_delete=ON"]
    pragmas.append("fullfsync=ON")  # On macOS, a plain sync stops at the drive's cache.

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        connection.isolation_level = None  # The driver would begin late, and never for DDL.
        for pragma in ["synchronous=OFF"] if is_scratch else pragmas:
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A transaction that reads and then writes would fail at once under contention.
        connection.exec_driver_sql("BEGIN" if _only_reads(connection) else "BEGIN IMMEDIATE")

    return engine


def postgresql_engine(url: URL) -> Engine:
    # The ping replaces connections that a restart has broken.
    engine = _engine(url.set(query={**_POSTGRESQL_CLIENT, **url.query}), pool_pre_ping=True)

    @event.listens_for(engine, "connect", insert=True)
    def configure(connection: Any, _: object) -> None:
        if connection.info.parameter_status("server_encoding") != "UTF8":
            raise InputError("This database cannot hold every name. Create it with ENCODING UTF8.")
        connection.execute(_POSTGRESQL_SESSION)
        connection.commit()

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            if _only_reads(connection)
            else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        )

    return engine


def reading(engine: Engine) -> Connection:
    return engine.execution_options(read_only=True).connect()


def sqlite_trouble(error: sqlite3.Error) -> StorageError | None:
    """None for an error in our own SQL."""
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_FULL:
            return DiskFullError()
        case sqlite3.SQLITE_BUSY:
            return DatabaseDownError(_BUSY)
        case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            return DatabaseDownError(f"{error}: its disk may be full or failing")
        case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
            return DatabaseDamagedError(str(error))
    return None


def _postgresql_trouble(error: Any, context: ExceptionContext) -> StorageError | None:
    state = error.sqlstate or ""
    if state == "53100":
        return DiskFullError()
    if state == "55P03":
        return DatabaseDownError(_BUSY)
    if state in ("XX001", "XX002"):
        return DatabaseDamagedError(error.diag.message_primary)
    # A lost connection, a lack of resources, a shutdown, a disk error, a standby, no privilege.
    if state.startswith(("08", "53", "57", "58", "25006", "42501")):
        return DatabaseDownError(error.diag.message_primary)
    if not state and (context.is_disconnect or context.connection is None):
        refusal = str(error).partition("FATAL:")[2].strip().partition("\n")[0]
        return DatabaseDownError(refusal or "no answer")
    for each in (error, context.sqlalchemy_exception):  # The detail quotes a row's values.
        if each and state:
            each.args = (error.diag.message_primary,)
    return None


def _engine(url: URL, **options: Any) -> Engine:
    # Errors reach logs, and parameters are patients' data.
    engine = create_engine(url, hide_parameters=True, max_overflow=-1, **options)

    @event.listens_for(engine, "handle_error")
    def in_words(context: ExceptionContext) -> StorageError | None:
        error = context.original_exception
        if isinstance(error, sqlite3.Error):
            return sqlite_trouble(error)
        if hasattr(error, "sqlstate") and not context.is_pre_ping:
            return _postgresql_trouble(error, context)
        return None

    @event.listens_for(engine, "before_cursor_execute", retval=True, named=True)
    def storable(statement: str, parameters: Any, **_: object) -> tuple[str, Any]:
        return statement, _without_nul(parameters)

    return engine


def _without_nul(value: Any) -> Any:
    """PostgreSQL's text cannot hold one, and SQLite's must be able to move there."""
    if isinstance(value, str):
        return value.replace("\0", "\ufffd") if "\0" in value else value
    if isinstance(value, dict):
        return {name: _without_nul(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_without_nul, value))
    return value


def _only_reads(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("read_only"))
