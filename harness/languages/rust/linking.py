"""Rewriting a crate for a file in which each local library is a module of the root.

Library `a` becomes `mod a_crate`. Its exported macro `m` becomes `a_crate_m`, because all exported
macros share the root; `a_crate::m` still names it.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from harness.languages.rust.inlining import OPENING, Code

ROOT = -1  # the scope of a crate's top level; any other scope is the index of its `{`
TYPE_KEYWORDS = ("mod", "struct", "enum", "trait", "type")
BEFORE_A_PATH = ("use", "in", "as", "return", "impl", "for", "dyn", "mut", "match", "if", "const")


@dataclass(frozen=True)
class Use:
    """One name that the `use` at `start` imports. `path` has the index of each segment."""

    start: int
    path: tuple[int, ...]
    alias: str


class Crate:
    """A crate with its module files inlined. `module` is its place, and empty for the program."""

    def __init__(self, text: str, module: str = "") -> None:
        self.module, self._code = module, Code(text)
        self._scopes, opened = list[int](), [ROOT]
        for index, word in enumerate(self._code.words):
            if word == "}" and len(opened) > 1:
                opened.pop()
            self._scopes.append(opened[-1])
            opened += [index] if word == "{" else []
        self._uses = all_uses(self._code)
        self._types = [index + 1 for word in TYPE_KEYWORDS for index in self._find(word)]
        definitions = [at for at in self._find("macro_rules") if self._code[at + 2].isidentifier()]
        self._exported = [at for at in definitions if self._attributes(at, "macro_export")]
        self._private = {self._code[at + 2] for at in definitions if at not in self._exported}
        self.macros = {
            self._code[at + 2]: f"{module}_{self._code[at + 2]}" for at in self._exported if module
        }
        self._root_items: list[str] = []

    def linked(self, libraries: Mapping[str, "Crate"]) -> str:
        """Return the text for the file. `libraries` are those that it uses, by their names here."""
        paths = {name: f"crate::{library.module}" for name, library in libraries.items()}
        macros = self._link_extern_crates(libraries, paths)
        self._link_paths(libraries, paths)
        self._link_macros({name: macros[name] for name in macros.keys() - self._private})
        if not self.module:
            return self._code.edited()
        exports = dict.fromkeys(
            f"{self._conditions(at)}pub use crate::{self.macros[name]} as {name};\n"
            for at in self._exported
            for name in [self._code[at + 2]]
        )
        start = f"{''.join(self._root_items)}#[allow(unused)]\npub mod {self.module} {{\n"
        return f"{start}{self._code.edited()}{''.join(exports)}}}\n\n"

    def _link_extern_crates(
        self, libraries: Mapping[str, "Crate"], paths: dict[str, str]
    ) -> dict[str, str]:
        """Add to `paths` the names that `extern crate` gives, and return the macros in scope."""
        code, macros = self._code, dict[str, str]()
        for index in (at for at in self._find("extern") if code[at + 1] == "crate"):
            name, has_alias = code[index + 2], code[index + 3] == "as"
            alias = code[index + 4] if has_alias else name
            is_local = name in libraries or (name == "self" and bool(self.module))
            if not is_local and not self.module:
                continue
            for attribute in self._attributes(index, "macro_use"):  # only the root may have it
                code.replace(attribute.start, "", len(attribute))
                if name in libraries:
                    macros |= libraries[name].macros
                elif not is_local:
                    item = f"{self._text(attribute)} extern crate {name} as _;\n"
                    self._root_items.append(self._conditions(index) + item)
            path = f"crate::{self.module}::{alias}"
            if is_local:
                path = paths.get(name, f"crate::{self.module}")
                code.replace(index, f"use {path}" + ("" if has_alias else f" as {name}"), 3)
            if self._scopes[index] == ROOT and (has_alias or name == "alloc"):
                paths[alias] = path  # such a name was in scope throughout the crate
        return macros | self.macros

    def _link_paths(self, libraries: Mapping[str, "Crate"], paths: Mapping[str, str]) -> None:
        code, shadows = self._code, self._shadows(libraries, paths)
        in_use = {index: use for use in self._uses for index in use.path}
        for index, word in enumerate(code.words):
            use, before = in_use.get(index), code[index - 1]
            if self.module and word == "crate" and code[index + 1] == "::":
                code.replace(index, f"crate::{self.module}")
            if word not in paths or before in (".", "$"):
                continue
            is_global = before == "::" and not _ends_path(code[index - 2])
            is_path = code[index + 1] == "::" and code[index + 2] != "<"
            is_start = use.path[0] == index if use else is_path and (before != "::" or is_global)
            if is_start and (is_global or not self._is_shadowed(index, use, shadows)):
                code.replace(index - is_global, paths[word], 1 + is_global)
                for each in self._uses if use else ():
                    rest = [code[at] for at in each.path[1:]]
                    if each.path[0] == index and not each.alias and rest in ([], ["self"]):
                        last = each.path[-1] if rest else index - is_global
                        code.replace(last, f"{'self' if rest else paths[word]} as {word}")

    def _link_macros(self, macros: Mapping[str, str]) -> None:
        code = self._code
        for index in self._exported if self.module else ():
            code.replace(index + 2, self.macros[code[index + 2]])
        for index, word in enumerate(code.words):
            is_call = code[index + 1] == "!" and code[index + 2] in OPENING
            if word in macros and is_call and code[index - 1] not in ("::", "$"):
                code.replace(index, f"crate::{macros[word]}")
        for use in self._uses:
            if len(use.path) == 1 and (word := code[use.path[0]]) in macros:
                alias = "" if use.alias else f" as {word}"
                code.replace(use.path[0], f"crate::{macros[word]}{alias}")

    def _shadows(
        self, libraries: Mapping[str, "Crate"], paths: Mapping[str, str]
    ) -> dict[tuple[int, str], list[int]]:
        """Find, by scope and name, the items that hide a library behind a module or a type."""
        code, found = self._code, defaultdict[tuple[int, str], list[int]](list)
        types = {each._code[at] for each in (self, *libraries.values()) for at in each._types}
        for index in self._types:
            found[self._scopes[index], code[index]].append(index)
        for use in self._uses:
            scope = self._scopes[use.start]
            words = [code[at] for at in use.path if at == use.path[0] or code[at] != "self"]
            names = []
            if words[-1] != "*":
                is_type = words[-1] in types or words[0] in ("std", "core")
                is_itself = len(words) == 1 and use.alias in ("", words[0])
                names = [use.alias or words[-1]] if is_type and not is_itself else []
            elif len(words) == 2 and words[0] in libraries:
                library = libraries[words[0]]
                names = [library._code[at] for at in library._types if library._scopes[at] == ROOT]
            elif words in (["super", "*"], ["crate", "*"]):
                outer = ROOT if words[0] == "crate" else self._module_above(scope)
                names = [name for name in paths if found.get((outer, name))]
            for name in names:
                found[scope, name].append(use.start)
        return found

    def _is_shadowed(
        self, index: int, use: Use | None, shadows: Mapping[tuple[int, str], list[int]]
    ) -> bool:
        """An import never hides a name from itself."""
        for scope in self._scopes_around(use.start if use else index):
            items = shadows.get((scope, self._code[index]), ())
            if any(not use or item != use.start for item in items):
                return True
            if self._is_module(scope):
                break
        return False

    def _conditions(self, index: int) -> str:
        """Copy the `#[cfg]` attributes of an item and of the modules around it."""
        modules = (scope - 2 for scope in self._scopes_around(index) if self._is_module(scope))
        items = (item for item in (index, *modules) if item >= 0)
        return "".join(f"{self._text(a)}\n" for at in items for a in self._attributes(at, "cfg"))

    def _scopes_around(self, index: int) -> Iterator[int]:
        while index != ROOT:
            yield (index := self._scopes[index])

    def _is_module(self, scope: int) -> bool:
        return scope == ROOT or self._code[scope - 2] == "mod"

    def _module_above(self, scope: int) -> int:
        """Find the module that `super` means in `scope`."""
        modules = list(filter(self._is_module, [scope, *self._scopes_around(scope)]))
        return modules[:2][-1]

    def _find(self, word: str) -> list[int]:
        return [index for index, each in enumerate(self._code.words) if each == word]

    def _attributes(self, index: int, name: str) -> list[range]:
        return [each for each in self._code.attributes(index) if self._code[each.start + 2] == name]

    def _text(self, tokens: range) -> str:
        return self._code.text[self._code.starts[tokens[0]] : self._code.starts[tokens[-1]] + 1]


def all_uses(code: Code) -> list[Use]:
    """List every import."""
    return [use for at, word in enumerate(code.words) if word == "use" for use in _uses(code, at)]


def _uses(code: Code, start: int) -> Iterator[Use]:
    """Yield what the `use` at `start` imports. One that begins `use<` imports nothing."""
    prefixes, path, alias = [tuple[int, ...]()], tuple[int, ...](), ""
    for index in range(start + 1, len(code.words) if code[start + 1] != "<" else 0):
        word = code[index]
        if word == "{":
            prefixes.append(prefixes[-1] + path)
            path = ()
        elif word in (",", "}", ";"):
            if path:
                yield Use(start, prefixes[-1] + path, alias)
            path, alias = (), ""
            prefixes = prefixes[:-1] if word == "}" else prefixes
            if word == ";" or not prefixes:
                return
        elif code[index - 1] == "as":
            alias = word
        elif word not in ("::", "as"):
            path += (index,)


def _ends_path(word: str) -> bool:
    return word.removeprefix("r#").isidentifier() and word not in BEFORE_A_PATH
