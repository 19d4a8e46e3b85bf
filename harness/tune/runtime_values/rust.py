"""Rust that reads its marked values at run time.

    const HEAT: f64 = 2.5;   becomes   unsafe extern "C" { safe static HEAT: f64; }

Its symbol is defined beside it, and set before `main`. The same goes for the constants that are
computed from it. Where the code needs a constant, or rustc is before 1.82, this does not compile.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from harness.core.errors import HarnessError
from harness.core.snapshot import digest
from harness.languages.rust.inlining import CLOSING, OPENING, Code
from harness.tunables.literals import BOOL_FORMS
from harness.tunables.marks import Tunable
from harness.tune.runtime_values.marked import SYMBOL, Marked

CONSTANT = re.compile(r"\b(?:const|static)\s+\w+\s*:\s*\w+\s*=")
PLAIN_TYPE = re.compile(r"(?:[][(),;]|\d+|[iuf](?:\d+|size)|bool)+")
ITEMS = """
#[allow(warnings)] unsafe extern "C" {{
    #[link_name = "{symbol}"] {visibility} safe static {name}: {kind};
}}
#[allow(warnings)] const _: () = {{
    #[unsafe(export_name = "{symbol}")]
    static mut AHC_TUNED: {kind} = unsafe {{ ::std::mem::zeroed() }};
    #[unsafe(no_mangle)] extern "C" fn {symbol}_set() {{
        {first}
        unsafe {{ AHC_TUNED = {value}; }}
    }}
    #[used]
    #[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
    #[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
    #[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
    static AHC_TUNED_SET: extern "C" fn() = {symbol}_set;
}};
"""


@dataclass(frozen=True)
class Item:
    """A `const` or a `static`, by the indexes of its keyword, its `=` and its `;`."""

    file: str
    code: Code
    keyword: int
    sign: int
    end: int

    @property
    def name(self) -> str:
        return self.code[self.keyword + 1]

    @property
    def kind(self) -> str:
        return "".join(self.code.words[self.keyword + 3 : self.sign])

    @property
    def words(self) -> set[str]:
        """The tokens of its value."""
        return set(self.code.words[self.sign + 1 : self.end])

    @property
    def symbol(self) -> str:
        return f"{SYMBOL}{digest(self.file)}_{self.keyword}"


def is_constant(line: Tunable) -> bool:
    """Whether the line is Rust, and declares a `const` or a `static` that is not `mut`."""
    return line.file.endswith(".rs") and bool(CONSTANT.search(line.code))


def reading(texts: dict[str, str], marks: list[Marked]) -> dict[str, str]:
    """Return the files' texts, with the values of `marks` read at run time."""
    codes = {file: Code(text) for file, text in texts.items()}
    items = [item for file, code in codes.items() for item in _items(file, code)]
    starts = {(each.file, each.constant.span.start): each for each in marks}
    values = {
        item: _read(mark)
        for item in items
        if (mark := starts.get((item.file, item.code.starts[item.sign + 1])))
    }
    if len(values) < len(marks):
        raise HarnessError("a marked line is not a whole `const` or `static`")
    hiding = {name for code in codes.values() for name in _hiding_names(code)}
    plain = [each for each in items if PLAIN_TYPE.fullmatch(each.kind) and not each.words & hiding]
    while more := [each for each in plain if each not in values and _needed(each, values)]:
        for item in more:
            starts_at = item.code.starts
            values[item] = item.code.text[starts_at[item.sign + 1] : starts_at[item.end]]
    for item, value in values.items():
        _replace(item, value, _needed(item, values))
    return {file: code.edited() for file, code in codes.items()}


def _items(file: str, code: Code) -> Iterator[Item]:
    for keyword, word in enumerate(code.words):
        if word not in ("const", "static") or code[keyword + 2] != ":":
            continue
        depth = sign = 0
        for index in range(keyword, len(code.words)):
            depth += (code[index] in OPENING) - (code[index] in CLOSING)
            if depth < 0 or code[keyword - 1] in ("<", ","):  # a generic parameter
                break
            if not depth and code[index] == "=":
                sign = sign or index
            if not depth and code[index] == ";":
                yield from [Item(file, code, keyword, sign, index)] if sign else ()
                break


def _hiding_names(code: Code) -> Iterator[str]:
    """Yield the functions, macros and aliases, through which a value may use a constant unseen."""
    for index, word in enumerate(code.words):
        is_alias = code[index - 1] == "as" and word.isupper()
        if (
            is_alias
            or code.has(index - 2, "const", "fn")
            or code.has(index - 2, "macro_rules", "!")
        ):
            yield word


def _needed(item: Item, varying: dict[Item, str]) -> list[Item]:
    """List the run-time constants that an item's value names."""
    return [each for each in varying if each.name in item.words and each != item]


def _read(mark: Marked) -> str:
    text = f'::std::env::var("{mark.variable}").unwrap()'
    return f'{text} == "1"' if mark.constant.form in BOOL_FORMS else f"{text}.parse().unwrap()"


def _replace(item: Item, value: str, needed: list[Item]) -> None:
    """Rewrite an item. Its setter calls those that it needs, since their order is the linker's."""
    code = item.code
    start = code.opening(item.keyword - 1) if code[item.keyword - 1] == ")" else item.keyword
    start -= code[start - 1] == "pub"
    setters = (f"{each.symbol}_set()" for each in needed)
    text = " ".join(ITEMS.split()).format(
        symbol=item.symbol,
        visibility=" ".join(code.words[start : item.keyword]),
        name=item.name,
        kind=item.kind,
        first=" ".join(f'unsafe extern "C" {{ safe fn {call}; }} {call};' for call in setters),
        value=value,
    )
    code.replace(start, text, item.end + 1 - start)
