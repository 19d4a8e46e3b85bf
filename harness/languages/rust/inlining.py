"""Inlining a Rust crate's module files and `include!`s."""

import posixpath
import re

from harness.core.errors import HarnessError
from harness.core.text import printed_text
from harness.languages.bundle import Inlining, place
from harness.languages.paths import joined_path

TOKEN = re.compile(
    r"""(?P<skip>\s+|//[^\n]*)|(?P<comment>/\*)
    |[bc]?r(?P<mark>\#*)".*?"(?P=mark)|[bc]?"(?:\\.|[^"\\])*+"
    |b?'(?:\\.[^'\n]{0,8}|[^'\\])'|(?:r\#|')?\w+|::|.""",
    re.VERBOSE | re.DOTALL,
)
COMMENT_MARK = re.compile(r"/\*|\*/")
STRING = re.compile(r'[bc]?r?(#*)"(.*)"\1', re.DOTALL)
INCLUDES = ("include", "include_str", "include_bytes")
OPENING, CLOSING = ("(", "[", "{"), (")", "]", "}")


class Code:
    """Rust text as tokens, any of which can be replaced."""

    def __init__(self, text: str) -> None:
        self.text, self.words, self.starts = text, list[str](), list[int]()
        self._new: dict[int, str] = {}
        position = 0
        while match := TOKEN.match(text, position):
            position = _comment_end(text, position) if match["comment"] else match.end()
            if not match["skip"] and not match["comment"]:
                self.words.append(match[0])
                self.starts.append(match.start())

    def __getitem__(self, index: int) -> str:
        return self.words[index] if 0 <= index < len(self.words) else ""

    def has(self, index: int, *words: str) -> bool:
        """Tell whether these tokens start at `index`."""
        return index >= 0 and tuple(self.words[index : index + len(words)]) == words

    def replace(self, index: int, text: str, length: int = 1) -> None:
        """Put `text` in place of `length` tokens."""
        self._new |= dict.fromkeys(range(index, index + length), "") | {index: text}

    def edited(self) -> str:
        """Return the text with the replacements made."""
        pieces, done = list[str](), 0
        for index, new in sorted(self._new.items()):
            pieces += self.text[done : self.starts[index]], new
            done = self.starts[index] + len(self.words[index])
        return "".join([*pieces, self.text[done:]])

    def strings(self) -> set[str]:
        """Collect the contents of the string literals."""
        return {match[2] for match in map(STRING.fullmatch, self.words) if match}

    def opening(self, index: int) -> int:
        """Find the bracket that the one at `index` closes."""
        depth = 0
        for start in range(index, -1, -1):
            depth += (self[start] in CLOSING) - (self[start] in OPENING)
            if not depth:
                break
        return start

    def attributes(self, index: int) -> list[range]:
        """Find the tokens of each `#[...]` on the item whose keyword is at `index`."""
        end = self.opening(index - 1) if self[index - 1] == ")" else index
        end -= self[end - 1] == "pub"
        found = []
        while self[end - 1] == "]" and self[(start := self.opening(end - 1)) - 1] == "#":
            found.append(range(start - 1, end))
            end = start - 1
        return found


class Inliner(Inlining):
    """Inlines `mod` files and the `include!` macros."""

    def inlined(self, name: str, own_folder: str = "") -> str:
        """Return the file with its modules inlined. Those of `a.rs` are in `own_folder`, `a`."""
        if name in self.chain:
            raise HarnessError(f"{name}: it includes itself: {' -> '.join([*self.chain, name])}")
        code = Code(re.sub(r"\A#!/.*", "", self.read(name)))
        self.add_part(name)
        self.chain.append(name)
        beside = posixpath.dirname(name)
        # For each open bracket: where a module's file is, and where a `#[path]` starts from.
        scopes = [(joined_path(beside, own_folder), beside)]
        are_modules = [True]
        for index, word in enumerate(code.words):
            if word == "mod" and code[index + 2] == ";":
                self._module(name, code, index, *scopes[-1])
            elif word in INCLUDES and code[index + 1] == "!" and code[index + 2] in OPENING:
                self._include(name, code, index, are_modules[-1])
            elif word in OPENING:
                are_modules.append(word == "{" and code[index - 2] == "mod")
                inner = _inner_folder(code, index - 2, *scopes[-1]) if are_modules[-1] else None
                scopes.append((inner, inner) if inner else scopes[-1])
            elif word in CLOSING and len(scopes) > 1:
                del scopes[-1], are_modules[-1]
        self.chain.pop()
        return code.edited().rstrip("\n") + "\n"

    def _module(self, name: str, code: Code, index: int, folder: str, base: str) -> None:
        module = code[index + 1].removeprefix("r#")
        where = place(name, code.text, code.starts[index])
        attributes = [code.words[each.start : each.stop] for each in code.attributes(index)]
        if any(words[2] == "cfg_attr" and "path" in words for words in attributes):
            raise HarnessError(f"{where}: a path that cfg_attr chooses cannot be packed")
        if path := _take_path(code, index):
            choices = {joined_path(base, path): ""}
        else:
            stem = joined_path(folder, module)
            choices = {f"{stem}.rs": module, f"{stem}/mod.rs": ""}
        for file, own_folder in choices.items():
            if (file := self.source.name_of(file)) in self.source.files:
                code.replace(index + 2, f" {{\n{self.inlined(file, own_folder)}}}")
                return
        if not any(words[2] == "cfg" for words in attributes):  # a `cfg` may leave it unused
            raise HarnessError(f"{where}: mod {module}: the source has no {' or '.join(choices)}")

    def _include(self, name: str, code: Code, index: int, in_module: bool) -> None:
        where = place(name, code.text, code.starts[index])
        literal = STRING.fullmatch(code[index + 3])
        end = index + 4 + (code[index + 4] == ",")
        if not literal or code[end] not in CLOSING:
            raise HarnessError(f"{where}: {code[index]}! can be packed only with a plain path")
        file = self.source.name_of(literal[2], posixpath.dirname(name))
        if file not in self.source.files:
            raise HarnessError(f"{where}: {code[index]}!: the source has no {file}")
        start = index - 2 if code[index - 1] == "::" else index  # as in `std::include_str!`
        content = self.source.files[file]
        if code[index] == "include_bytes":
            text = 'b"' + repr(b"'" + b'"' + content)[5:-1].replace('"', '\\"') + '"'
        elif code[index] == "include_str":
            escapes = {"\\": "\\\\", '"': '\\"', "\r": "\\r", "\ufeff": "\\u{feff}"}
            text = f'"{printed_text(content).translate(str.maketrans(escapes))}"'
        elif in_module and code[start - 1] in ("", ";", "{", "}", "]"):
            text, end = self.inlined(file), end + (code[end + 1] == ";")
        else:
            text = f"({self.inlined(file)})"
        self.add_part(file)
        code.replace(start, text, end + 1 - start)


def _inner_folder(code: Code, index: int, folder: str, base: str) -> str:
    """Return the folder of the inline module at `index`."""
    path = _take_path(code, index)
    return joined_path(base, path) if path else joined_path(folder, code[index + 1].split("#")[-1])


def _take_path(code: Code, index: int) -> str:
    """Remove the `#[path]` of the module at `index`, and return its value."""
    for each in code.attributes(index):
        literal = STRING.fullmatch(code[each.start + 4])
        if literal and code.has(each.start + 2, "path", "="):
            code.replace(each.start, "", len(each))
            return literal[2]
    return ""


def _comment_end(text: str, start: int) -> int:
    """Find the end of the block comment at `start`, which may hold others."""
    depth = 0
    for mark in COMMENT_MARK.finditer(text, start):
        depth += 1 if mark[0] == "/*" else -1
        if not depth:
            return mark.end()
    return len(text)
