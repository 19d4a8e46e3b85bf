"""How a solver's crates compare with the judge's. Each is a dependency as a manifest states it."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from typing import Any

from harness.core import judge

Spec = dict[str, Any]
COMPATIBLE_PART = re.compile(r"[=^~ ]*(0\.[0-9]+|[1-9][0-9]*)(?:\..*)?")  # of a version
IN_TREE = re.compile(r"^([\w-]+) v(\S+)", re.MULTILINE)
BY_NAME_IN_CODE = {
    judge.RUST_CRATE_NAMES.get(crate, crate.replace("-", "_")): crate for crate in judge.RUST_CRATES
}


def judges_spec(crate: str) -> Spec:
    """State one of the judge's crates in its exact version, with its features."""
    features = list(judge.RUST_FEATURES.get(crate, ()))
    return {"version": f"={judge.RUST_CRATES[crate]}", "features": features}


def other_release(crate: str, spec: Mapping[str, Any]) -> str | None:
    """Name the solver's copy of a crate of the judge's, unless it is a compatible release."""
    for key in "path", "git", "package":
        if spec.get(key, crate) != crate:
            return str(spec[key])
    asked = _compatible_part(spec["version"])
    return None if asked in (None, _compatible_part(judge.RUST_CRATES[crate])) else spec["version"]


def differences(crates: Mapping[str, Spec], lock: bytes) -> Iterator[str]:
    """Describe each of the judge's crates that the solver's own build may have otherwise."""
    packages = tomllib.loads(lock.decode("utf-8-sig")).get("package", ())
    locked = {(each["name"], each["version"]) for each in packages}
    for crate, spec in crates.items():
        version, features = judge.RUST_CRATES[crate], judge.RUST_FEATURES.get(crate, ())
        if {*spec.get("features", ())} - {*features}:
            yield f"{crate} ={version} with only {' + '.join(['the default features', *features])}"
        elif other_release(crate, spec) or (crate, version) not in locked:
            yield f"{crate} ={version}"


def shared_crates(tree: str) -> list[str]:
    """List the crates in the output of `cargo tree` for which the judge would take its own.

    A crate may hand on another's items, as `rand` does those of `rand_core`.
    """
    return [
        crate
        for crate, version in IN_TREE.findall(tree)
        if _compatible_part(version) == _compatible_part(judge.RUST_CRATES.get(crate, ""))
    ]


def _compatible_part(version: str) -> str | None:
    found = COMPATIBLE_PART.fullmatch(version)
    return found[1] if found else None
