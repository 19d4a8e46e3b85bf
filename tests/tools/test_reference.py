"""The command reference, and the commands and links in the other docs."""

import re
import shlex

import pytest

from harness.cli.dispatch import COMMANDS, parser_of
from tests.paths import ROOT
from tools.reference import LIKE, PAGE, reference

DOCS = sorted([*ROOT.glob("*.md"), ROOT / "results/README.md", *ROOT.glob("docs/*.md")])
CODE_BLOCK = re.compile(r"^```.*?^```", re.MULTILINE | re.DOTALL)


def test_the_page_is_up_to_date():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run `python -m tools.reference`"


@pytest.mark.parametrize("name", COMMANDS)
def test_it_names_each_option_that_help_shows(name):
    sections = (reference().split(f"## `ahc {each}`")[1] for each in (name, LIKE.get(name, name)))
    section = "".join(each.split("\n## ")[0] for each in sections)
    options = parser_of(name).format_help().split("options:")[1]
    for flag in set(re.findall(r"^  (?:-.[^,]*, )?(--[a-z-]+)", options, re.MULTILINE)) - {
        "--help"
    }:
        assert re.search(f"`(-., )?{flag}[ `]", section)


@pytest.mark.parametrize("doc", DOCS, ids=lambda doc: doc.relative_to(ROOT).as_posix())
def test_the_docs_commands_parse_and_their_links_lead_somewhere(doc):
    text = doc.read_text(encoding="utf-8")
    for block in CODE_BLOCK.findall(text):
        for line in re.findall(r"^(?:\$ )?ahc ([a-z]+ ?.*)", block, re.MULTILINE):
            name, *words = shlex.split(line, comments=True)
            parser_of(name).parse_args(words)
    for file, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", CODE_BLOCK.sub("", text)):
        target = doc.parent / file if file else doc
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
