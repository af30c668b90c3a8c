"""Places of their own on the PostgreSQL and S3 servers that `.ci/with-services` starts."""

import os
import socket
from contextlib import contextmanager, suppress
from functools import cache
from threading import Thread
from uuid import uuid4

from fsspec import filesystem
from sqlalchemy import NullPool, create_engine, make_url

from woundtrack.records.storage import DATABASE_SETTING, FILES_SETTING, Storage

DATABASE_URL = os.environ.get("WOUNDTRACK_TEST_DATABASE_URL")
FILES_URL = os.environ.get("WOUNDTRACK_TEST_FILES_URL")
ARE_RUNNING = bool(DATABASE_URL and FILES_URL)
NOT_RUNNING = "no records test ran on PostgreSQL or S3: run `.ci/with-services make test`"


@contextmanager
def hospital_storage(copy_of=None, options=""):
    """An empty database, or a copy of another storage's, and an empty folder of the bucket."""
    name = f"test_{uuid4().hex}"
    if copy_of:
        options = f"TEMPLATE {copy_of.database().database}"
    _on_server(f"CREATE DATABASE {name} {options}")
    s3()
    try:
        yield Storage(
            database_url=changed(DATABASE_URL, database=name),
            files_url=changed(FILES_URL, database=name),
        )
    finally:
        _on_server(f"DROP DATABASE {name} WITH (FORCE)")


def changed(url, **parts):
    return make_url(url).set(**parts).render_as_string(hide_password=False)


def environment_for(storage):
    values = {DATABASE_SETTING: storage.database_url, FILES_SETTING: storage.files_url}
    return {name: value.get_secret_value() if value else "" for name, value in values.items()}


@cache
def s3():
    url = make_url(FILES_URL)
    system = filesystem(
        "s3", key=url.username, secret=url.password, endpoint_url=url.query["endpoint"]
    )
    if not system.exists(url.host):
        system.mkdir(url.host)
    return system


class Cable:
    """To one of the test's servers. It can be pulled out and put back."""

    def __init__(self, port):
        self._far, self.port, self._sockets = port, 0, []
        self.plug_in()

    def plug_in(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port, self._sockets = listener.getsockname()[1], [listener]
        Thread(target=self._accept, args=[listener], daemon=True).start()

    def close(self):
        for one in self._sockets:
            with suppress(OSError), one:
                one.shutdown(socket.SHUT_RDWR)

    def _accept(self, listener):
        with suppress(OSError):
            while True:
                ends = [listener.accept()[0], socket.create_connection(("127.0.0.1", self._far))]
                self._sockets += ends
                for pair in (ends, ends[::-1]):
                    Thread(target=self._carry, args=pair, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while content := source.recv(2**16):
                target.sendall(content)


def _on_server(statement):
    url = make_url(DATABASE_URL).set(drivername="postgresql+psycopg")
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as server:
        server.exec_driver_sql(statement)
