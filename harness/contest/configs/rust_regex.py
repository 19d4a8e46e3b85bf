"""Rust's regular expressions, as pahcer's configs hold them, in Python's dialect."""

import re

CLASSES = {
    **{"alnum": "0-9A-Za-z", "alpha": "A-Za-z", "ascii": r"\x00-\x7f", "blank": r" \t"},
    **{"cntrl": r"\x00-\x1f\x7f", "digit": "0-9", "graph": "!-~", "lower": "a-z", "print": " -~"},
    **{"punct": r"!-/:-@\[-`{-~", "space": r" \t-\r", "upper": "A-Z", "word": "0-9A-Za-z_"},
    "xdigit": "0-9A-Fa-f",
}
ESCAPES = {
    **dict.fromkeys((r"\p{N}", r"\p{Nd}", r"\pN", r"\p{Number}"), r"\d"),
    **dict.fromkeys((r"\<", r"\b{start}"), r"\b(?=\w)"),
    **dict.fromkeys((r"\>", r"\b{end}"), r"\b(?<=\w)"),
    r"\z": r"\Z",
}
TOKEN = re.compile(
    r"\\[pPxuU]\{\w+\}|\\b\{(?:start|end)\}|\\[pP].|\\.|\[\^?\]?|\(\?[a-zA-Z]*(?:-[a-zA-Z]+)?[:)]"
    r"|\(\?P?<\w+>|\{\d+(?:,\d*)?\}\??|[*+?]\??|.",
    re.DOTALL,
)
CLASS = re.compile(r"\[:(\w+):\]")


def from_rust(pattern: str) -> str:
    """The same pattern for `re.MULTILINE`. Raises `re.error` for what cannot be said so."""
    scopes = [frozenset[str]()]  # the flags in force in each open group
    parts, place, in_class = [], 0, False
    while place < len(pattern):
        named = CLASS.match(pattern, place) if in_class else None
        token = (named or TOKEN.match(pattern, place) or [""])[0]
        place += len(token)
        if named:
            if named[1] not in CLASSES:
                raise re.error(f"{token} is not supported")
            parts.append(CLASSES[named[1]])
        elif token[0] == "\\":
            parts.append(_escape(token) if in_class else _atom(_escape(token), scopes[-1]))
        elif in_class:
            if token[0] == "[" or pattern[place - 1 : place + 1] in ("&&", "--", "~~"):
                raise re.error("classes within classes are not supported")
            parts.append("])" if token == "]" else token)
            in_class = token != "]"
        elif token[0] == "[":
            parts.append(f"(?i:{token}" if "i" in scopes[-1] else f"(?:{token}")
            in_class = True
        elif "x" in scopes[-1] and (token.isspace() or token == "#"):
            place = (pattern + "\n").index("\n", place) if token == "#" else place
        else:
            parts.append(_outside_class(token, scopes))
    return "".join(parts)


def _escape(token: str) -> str:
    if code := re.fullmatch(r"\\[xuU]\{([0-9A-Fa-f]{1,6})\}", token):
        return rf"\U{int(code[1], 16):08x}"
    return ESCAPES.get(token, token)


def _atom(text: str, flags: frozenset[str]) -> str:
    return f"(?i:{text})" if "i" in flags else text


def _outside_class(token: str, scopes: list[frozenset[str]]) -> str:
    """Python takes flags only at the start, so each is applied to the tokens that it governs."""
    flags = scopes[-1]
    if switch := re.fullmatch(r"\(\?([a-zA-Z]*)(?:-([a-zA-Z]+))?([:)])", token):
        if unknown := set(switch[1] + (switch[2] or "")) - set("imsxuUR"):
            raise re.error(f"unknown flag {unknown.pop()}")
        changed = flags.union(switch[1]).difference(switch[2] or "")
        scopes[-1:] = [flags, changed] if switch[3] == ":" else [changed]
        return "(?:" if switch[3] == ":" else ""
    if token[0] == "(":
        scopes.append(flags)
    elif token == ")":
        del scopes[max(1, len(scopes) - 1) :]
    elif token[0] in "*+?" or (token[0] == "{" and len(token) > 1):
        lazy = len(token) > 1 and token.endswith("?")
        return (token[:-1] if lazy else token) + ("?" if lazy != ("U" in flags) else "")
    elif token in "^$" and "m" not in flags:
        return r"\A" if token == "^" else r"\Z"
    elif token == "." and "s" in flags:
        return "(?s:.)"
    return _atom(token, flags) if token.isalpha() else token
