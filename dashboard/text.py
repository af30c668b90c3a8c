"""People's own words on a page."""

import re


def plain(text: object) -> str:
    """Shows as written in anything that renders Markdown: no link, image, emoji or emphasis."""
    # The word joiner keeps an address or `:name:` from being recognised once escapes are undone.
    return re.sub(
        r"([!-/:-@\[-`{-~])", lambda mark: "\\" + mark[1] + "\u2060" * (mark[1] in ":.@"), str(text)
    )
