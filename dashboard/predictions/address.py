"""The browser's view lives in the URL, so that it survives a refresh and can be sent on."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from math import ceil

import streamlit as st

from woundtrack.dashboard import routes

_PLACE = ("page", "case")


def changed(**changes: object) -> dict[str, str]:
    """This view's parameters with some changed. None removes one."""
    parameters = {**st.query_params.to_dict(), **changes}
    return {name: str(value) for name, value in parameters.items() if value is not None}


def url_with(**changes: object) -> str:
    return routes.PREDICTIONS.url(**changed(**changes))


def choose(
    label: str,
    parameter: str,
    options: Mapping[str, str],
    unset: str | None = None,
    clears: tuple[str, ...] = _PLACE,
) -> str | None:
    """One of `options`, whose values are their words. With words for `unset`, it may be none."""
    names, asked = list(options), st.query_params.get(parameter)
    index = names.index(asked) if asked in names else None if unset else 0
    chosen = None if index is None else names[index]
    # With the choice in its key, the widget follows the URL after Back or a link.
    key = f"{parameter}-{index}-{hash(tuple(names))}"

    def move() -> None:
        # Streamlit also calls this when a browser sends the value of a widget that has just gone.
        if (choice := st.session_state[key] or None) != chosen:
            st.query_params.from_dict(changed(**dict.fromkeys(clears), **{parameter: choice}))

    st.selectbox(
        label,
        ["", *names] if unset else names,
        (0 if index is None else index + bool(unset)),
        format_func=lambda name: options[name] if name else str(unset),
        key=key,
        on_change=move,
        filter_mode="contains" if len(names) > 12 else None,
    )
    return chosen


@contextmanager
def paged(positions: Sequence[int], page_size: int) -> Iterator[Sequence[int]]:
    """Gives those on the page in the URL, and puts the other pages under what is drawn of them."""
    count = ceil(len(positions) / page_size)
    page = min(max(routes.page_in_url(), 1), count)
    yield positions[(page - 1) * page_size :][:page_size]
    if count > 1 and (asked := st.pagination(count, default=page, key=f"page-{page}")) != page:
        st.query_params["page"] = str(asked)
        st.rerun()
