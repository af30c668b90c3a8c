"""Places of their own on the PostgreSQL and S3 servers that `.ci/with-services` starts."""

import os
from contextlib import contextmanager
from functools import cache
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


def _on_server(statement):
    url = make_url(DATABASE_URL).set(drivername="postgresql+psycopg")
    with create_engine(url, isolation_level="AUTOCOMMIT", poolclass=NullPool).connect() as server:
        server.exec_driver_sql(statement)
