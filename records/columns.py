"""Column types that every database stores as plain text."""

from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import Dialect, String, Text, TypeDecorator
from sqlmodel import Field


class _Json(TypeDecorator[Any]):
    impl = Text
    cache_ok = True

    def __init__(self, holds: Any) -> None:
        super().__init__()
        self.holds = holds
        self._adapter = TypeAdapter(holds)

    def process_bind_param(self, value: Any, dialect: Dialect) -> str:
        return self._adapter.dump_json(value).decode()

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self._adapter.validate_json(value)


class _Choice(TypeDecorator[Any]):
    impl = String
    cache_ok = True

    def __init__(self, choices: Any) -> None:
        super().__init__()
        self.choices = choices

    def process_result_value(self, value: str | None, dialect: Dialect) -> Any:
        return None if value is None else self.choices(value)


def json_field(holds: Any, **options: Any) -> Any:
    """A frozen value that no query looks inside."""
    return Field(sa_type=_Json(holds), **options)


def choice_field(choices: Any, **options: Any) -> Any:
    """Not a native enum, so that a new choice needs no migration."""
    return Field(sa_type=_Choice(choices), **options)
