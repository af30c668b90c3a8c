"""The manual's examples, run as they are written, and all else that it names."""

import re
import shlex
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from typer.main import get_command
from typer.testing import CliRunner

from tests import docs_inputs
from tests.conftest import REPOSITORY
from woundtrack.cli.main import app

MANUAL = sorted(f"docs/{page.name}" for page in REPOSITORY.glob("docs/*.md"))
PAGES = ["README.md", "CHANGELOG.md", "models/shipped/README.md", *MANUAL]

# Servers, training, and the tables of training's scores. These are parsed and not run.
TOO_LONG = {"demo", "serve", "train", "tune", "ablate", "tabulate"}

PROGRAM = get_command(app)
OPTION = re.compile(r"(?<![\w-])--[a-z][a-z-]*")


@dataclass(frozen=True)
class Page:
    examples: list[tuple[str, str]]
    """In order: ("python", a whole block), or ("shell", one line of a block)."""
    spans: list[str]
    links: list[str]
    anchors: set[str]

    @property
    def code(self):
        return [*self.spans, *(text for kind, text in self.examples if kind == "shell")]


@cache
def read(path):
    page = Page([], [], [], set())
    tokens = MarkdownIt().enable("table").parse((REPOSITORY / path).read_text("utf-8"))
    for at, token in enumerate(tokens):
        if token.type == "heading_open":
            title = re.sub(r"[^\w -]", "", tokens[at + 1].content)
            page.anchors.add(title.lower().replace(" ", "-"))
        elif token.info == "python":
            page.examples.append(("python", token.content))
        elif token.type in ("code_block", "fence"):
            lines = token.content.replace("\\\n", " ").splitlines()
            page.examples.extend(("shell", line.strip()) for line in lines)
        for part in token.children or ():
            if part.type == "code_inline":
                page.spans.append(part.content)
            elif part.type in ("link_open", "image"):
                page.links.append(part.attrs.get("href") or part.attrs["src"])
    return page


def find_command(words):
    """The command that the words begin with, and the words that are left for it."""
    command = PROGRAM
    while hasattr(command, "commands") and words and not words[0].startswith("-"):
        assert words[0] in command.commands, f"there is no command {words[0]}"
        command, words = command.commands[words[0]], words[1:]
    return command, words


def options_of(command):
    return {"--help"}.union(*(one.opts + one.secondary_opts for one in command.params))


def options_under(command):
    below = getattr(command, "commands", {}).values()
    return options_of(command).union(*map(options_under, below))


def run(line, inputs):
    words = shlex.split(line, comments=True)[1:]
    command, arguments = find_command(words)
    if words[0] in TOO_LONG:
        command.make_context(line, arguments)
        return
    for before, word in zip(["", *arguments], arguments, strict=False):
        assert Path(word).expanduser().resolve().is_relative_to(Path.cwd()), f"{word} is elsewhere"
        if before != "--out":
            inputs.provide(word)
    result = CliRunner().invoke(app, words, catch_exceptions=False)
    assert result.exit_code == 0, f"{line}\n{result.output}"


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    return docs_inputs.Inputs(tmp_path_factory.mktemp("inputs"))


@pytest.mark.parametrize("path", [path for path in PAGES if read(path).examples])
def test_a_pages_examples_run_in_order(path, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("woundtrack.records.folder.user_data_path", lambda *_, **__: tmp_path)
    inputs.provide("clinic")
    for kind, text in read(path).examples:
        if kind == "python":
            for name in re.findall(r'"([^"]+)"', text):
                inputs.provide(name)
            given = docs_inputs.around_the_editor() if "edit_tracing" in text else {}
            exec(compile(text, path, "exec"), given)
        elif text.startswith("woundtrack ") and "[" not in text:  # Brackets mark a synopsis.
            run(text, inputs)


@pytest.mark.parametrize("path", PAGES)
def test_the_commands_and_options_that_a_page_names_exist(path):
    for code in read(path).code:
        words = code.removeprefix("woundtrack ").split()
        options = set(OPTION.findall(code))
        if code.startswith("woundtrack ") or (options and words[0] in PROGRAM.commands):
            assert options <= options_of(find_command(words)[0]), code
        elif module := re.search(r"python -m (benchmarks\.\w+)", code):
            source = (REPOSITORY / f"{module[1].replace('.', '/')}.py").read_text("utf-8")
            assert options <= set(OPTION.findall(source)), code
        elif code.startswith(("--", "[--", "| --")):
            assert options <= options_under(PROGRAM), code
        elif target := re.search(r"\bmake (\w+)", code):
            assert f"\n{target[1]}:" in (REPOSITORY / "Makefile").read_text("utf-8"), code


@pytest.mark.parametrize("path", PAGES)
def test_a_pages_links_and_paths_lead_somewhere(path):
    for link in map(urlsplit, read(path).links):
        if not link.scheme:
            target = Path(path).parent / unquote(link.path) if link.path else Path(path)
            assert (REPOSITORY / target).exists(), link.geturl()
            assert not link.fragment or link.fragment in read(target).anchors, link.geturl()
    for span in read(path).spans:
        # Capitals stand for a name of the reader's. A fresh clone has no `build` or `../shared`.
        is_path = re.fullmatch(r"(?!build/|\.\./)[a-z_.]+(/[a-z_.-]+)+", span)
        if is_path and (REPOSITORY / span.partition("/")[0]).is_dir():
            assert (REPOSITORY / span).exists(), span


def test_the_readme_lists_every_page():
    assert set(MANUAL) <= set(read("README.md").links)


def test_the_studys_tables_are_those_of_its_recorded_runs():
    tables = CliRunner().invoke(app, ["tabulate", str(REPOSITORY / "docs/study-runs")]).stdout
    assert "Whole pipelines" in tables
    assert tables in (REPOSITORY / "docs/study.md").read_text("utf-8")
