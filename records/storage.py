"""Where records and files are kept, when not in the data folder."""

from importlib.util import find_spec

from pydantic import SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from woundtrack.core.errors import InputError

DATABASE_SETTING, FILES_SETTING = "WOUNDTRACK_DATABASE_URL", "WOUNDTRACK_FILES_URL"

_DATABASE_FORM = "postgresql://USER:PASSWORD@HOST/DATABASE"
_FILES_FORM = "s3://KEY:SECRET@BUCKET/FOLDER?endpoint=https://HOST"


class Storage(BaseSettings):
    """Read from the environment, but for what is passed."""

    model_config = SettingsConfigDict(env_prefix="WOUNDTRACK_", env_ignore_empty=True, frozen=True)

    database_url: SecretStr | None = None
    files_url: SecretStr | None = None

    @property
    def names_set(self) -> set[str]:
        values = {DATABASE_SETTING: self.database_url, FILES_SETTING: self.files_url}
        return {name for name, value in values.items() if value}

    def database(self) -> URL | None:
        if not self.database_url:
            return None
        url = _parsed(self.database_url)
        if not url or url.drivername not in ("postgres", "postgresql", "postgresql+psycopg"):
            raise _malformed(DATABASE_SETTING, _DATABASE_FORM)
        _need("psycopg", DATABASE_SETTING)
        return url.set(drivername="postgresql+psycopg")

    def files(self) -> URL | None:
        if not self.files_url:
            return None
        url = _parsed(self.files_url)
        if (
            not url
            or url.drivername != "s3"
            or not url.host
            or url.port
            or bool(url.username) != bool(url.password)
            or not url.query.keys() <= {"endpoint", "region"}  # A slip would send photos to AWS.
        ):
            raise _malformed(FILES_SETTING, _FILES_FORM)
        _need("s3fs", FILES_SETTING)
        return url


LOCAL = Storage(database_url=None, files_url=None)


def _parsed(secret: SecretStr) -> URL | None:
    text = secret.get_secret_value().strip()
    if text.count("@") > 1:  # Part of the password would be taken for the host, and shown.
        return None
    try:
        return make_url(text)
    except (ArgumentError, ValueError):
        return None


def _malformed(setting: str, form: str) -> InputError:
    return InputError(f"{setting} must look like {form}. Write an @ in a password as %40.")


def _need(package: str, setting: str) -> None:
    if not find_spec(package):
        raise InputError(f"{setting} needs {package}. Install woundtrack with its hospital extra.")
