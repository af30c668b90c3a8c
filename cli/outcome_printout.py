"""Outcomes in a terminal."""

from rich.console import Console
from rich.table import Column, Table

from woundtrack.cli.console import printable
from woundtrack.core.healing import outcome_words as words
from woundtrack.core.healing.outcomes import Outcomes

# Wide enough that no cell wraps in a file or a pipe.
_UNSEEN_WIDTH = 200


def print_outcomes(outcomes: Outcomes) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    if not console.is_terminal:
        console.width = _UNSEEN_WIDTH
    for one in words.outcome_headlines(outcomes):
        console.print(f"{one.label}: {one.value}. {one.detail}.")
    for make in (
        words.months_table,
        words.twelve_weeks_table,
        words.four_weeks_table,
        words.corrections_table,
    ):
        section = make(outcomes)
        console.print(f"\n{section.title}", style="bold")
        console.print(section.note)
        table = Table(*(Column(heading, overflow="fold") for heading in section.headings))
        for row in section.rows:
            table.add_row(*map(printable, row))
        console.print(table if section.rows else "Nothing to count.")
