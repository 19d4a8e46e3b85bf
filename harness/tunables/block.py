"""The parameter block of a solver's source. A line with a range in its comment is tuned:

# BEGIN PARAMETERS
PARAMETERS = {
    "SECONDS": 1.85,  # not searched, but `--set` can change it
    "FIRST_HEAT": 2.6,  # [log 1 8] temperature at the start
}
# END PARAMETERS
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from harness.core.errors import HarnessError
from harness.tunables import marks
from harness.tunables.literals import Constant, read_constant
from harness.tunables.space import RANGES, NothingToTune, Parameter, read_number

BEGIN, END = "# BEGIN PARAMETERS", "# END PARAMETERS"
ENTRY = re.compile(
    r"""\s*(["'])(?P<name>\w+)\1\s*:\s*(?P<value>[^\s,#]+)\s*,?\s*#\s*\[(?P<range>[^]]*)]"""
)
# Code, then a comment that opens with what may be meant as a range; `# [seconds]` is not.
RANGED = re.compile(rf"\s*[^\s#][^#]*#\s*\[\s*(?:(?:{'|'.join(RANGES)})\b|\w+[\s,]+[-+.\d])")


def read_block(text: str, file: str) -> list[marks.Mark]:
    """Find the block's lines that have a range. There must be at least one."""
    found: dict[str, marks.Mark] = {}
    for place, line in _block_lines(text, file):
        if RANGED.match(line[0]):
            mark = _read_line(text, line, place)
            if found.setdefault(mark.parameter.name, mark) is not mark:
                raise HarnessError(f"{place}: {mark.parameter.name} stands twice")
    if not found:
        raise NothingToTune(
            f"{file}: no line of the parameter block has a range like `# [log 1 8]`"
        )
    return list(found.values())


def block_constants(text: str, file: str) -> Iterator[Constant]:
    """Find the block's lines that give a name a literal, with or without a range."""
    for _, line in _block_lines(text, file):
        code, _, comment = line[0].partition("#")
        constant = read_constant(text, line.start(), line.start() + len(code), file)
        if constant and constant.form != "name" and code.lstrip().startswith(('"', "'")):
            is_real = re.match(r"\s*\[\s*(?:float|log)\b", comment) and constant.form == "int"
            is_whole = constant.is_whole or bool(re.match(r"\s*\[\s*int\b", comment))
            form = "float" if is_real else constant.form
            yield replace(constant, form=form, is_whole=is_whole and not is_real)


BLOCK = marks.Dialect(read_block, trimmed="\ufeff\n")
# Released names.
Entry, LINE, with_values, code_only = marks.Mark, marks.LINE, BLOCK.with_values, BLOCK.code_only


def _block_lines(text: str, file: str) -> Iterator[tuple[str, re.Match[str]]]:
    lines = list(marks.LINE.finditer(text))
    bare = [line[0].lstrip("\ufeff").strip() for line in lines]
    if bare.count(BEGIN) != 1 or bare.count(END) != 1 or bare.index(END) < bare.index(BEGIN):
        error = HarnessError if BEGIN in bare or END in bare else NothingToTune
        raise error(f"{file}: tuning needs one block from `{BEGIN}` to `{END}`")
    for index in range(bare.index(BEGIN) + 1, bare.index(END)):
        yield f"{file}: line {index + 1}", lines[index]


def _read_line(text: str, line: re.Match[str], place: str) -> marks.Mark:
    match = ENTRY.match(text, *line.span())
    words = match["range"].replace(",", " ").split() if match else []
    if not match or len(words) != 3 or words[0] not in RANGES:
        raise HarnessError(f'{place}: expected `"NAME": VALUE,  # [float|log|int LOW HIGH]`')
    default, low, high = (read_number(word, place) for word in (match["value"], *words[1:]))
    parameter = Parameter(match["name"], words[0], default, low, high)
    if fault := parameter.fault():
        raise HarnessError(f"{place}: {parameter.name}: {fault}")
    return marks.Mark(parameter, slice(*match.span("value")), slice(*match.span("range")))
