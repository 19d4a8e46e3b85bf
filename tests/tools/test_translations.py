"""The Japanese README and guide are in step with the English ones."""

import re

import pytest

from tests.paths import ROOT
from tests.tools.test_reference import CODE_BLOCK

SHELL_COMMENT = re.compile(r" +# .*")


def commands(text):
    blocks = CODE_BLOCK.findall(text)
    inline = re.findall(r"`([^`]+)`", CODE_BLOCK.sub("", text))
    return [SHELL_COMMENT.sub("", b) if b.startswith("```sh") else b for b in blocks], set(inline)


def figures(text):
    return set(re.findall(r"\d+\.\d+", text))


def sections(text):
    return re.findall(r"^(#+) ", CODE_BLOCK.sub("", text), re.MULTILINE)


@pytest.mark.parametrize("part", [commands, figures, sections])
@pytest.mark.parametrize("page", ["README", "docs/guide"])
def test_both_languages_have_the_same(page, part):
    english, japanese = ((ROOT / f"{page}{end}").read_text("utf-8") for end in (".md", ".ja.md"))
    assert part(english) and part(japanese) == part(english)
