"""Building a packed Rust file with the judge's edition, flags, crates and version of Rust."""

import json
import re
import shutil
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import tomlkit

from harness.core import judge
from harness.core.command_line import Command
from harness.core.errors import HarnessError
from harness.languages import notices
from harness.languages.bundle import BUILD_FAILED, Bundle
from harness.languages.rust import judge_crates
from harness.languages.rust.cargo import LOCK, MANIFEST
from harness.languages.rust.judge_crates import Spec
from harness.supervision.tools import ToolResult, run_tool

PROGRAM = "packed"
FIRST_WITH_EDITION = (1, 85)  # the first rustc that has the judge's edition
DENIED_LINT = re.compile(r"`#\[deny\((\w+)\)\]`.* on by default")
TREE = ("cargo", "tree", "--quiet", "--prefix=none", "--edges=normal")
TOO_NEW = "clippy::incompatible_msrv"
# The source's own `allow` and `deny` must neither hide that lint nor fail the check.
CLIPPY_FLAGS = ("--cap-lints", "allow", "--force-warn", TOO_NEW)


@dataclass(frozen=True)
class JudgeBuild:
    """`edition`, `crates` and `lock` are the solver's own. Compiled crates stay in `cache`."""

    edition: str
    crates: Mapping[str, Spec]
    lock: bytes
    cache: Path
    origin: str
    ignored: Collection[str]

    def build(self, bundle: Bundle, folder: Path) -> Command:
        """Compile the file in `folder`, and add to `bundle` what else the judge will find.

        Only the compiler knows whether the file needs a crate: `time::` may be `std::time`.
        """
        if lacking := sorted(self.crates.keys() - judge.RUST_CRATES.keys()):
            crates = {key: spec for key, spec in self.crates.items() if key not in lacking}
            warnings = list(bundle.warnings)
            with suppress(HarnessError):
                return replace(self, crates=crates).build(bundle, folder)
            bundle.warnings[:] = warnings
            bundle.judge_differences |= dict.fromkeys(
                lacking, "the judge has no crate of this name"
            )
        version, edition = _version(self._run(folder, "rustc", "-V").stdout), judge.RUST_EDITION
        if version < FIRST_WITH_EDITION:
            edition = self.edition
            bundle.judge_differences["edition"] = (
                f"this rustc cannot check the judge's edition, {judge.RUST_EDITION}; update Rust"
            )
        program, changed = folder / f"{PROGRAM}.exe", list[str]()
        if self.crates:
            changed = self._write_package(bundle, folder, edition)
            done = self._cargo(folder, "build")
        else:
            flags = (edition if each == judge.RUST_EDITION else each for each in judge.RUSTC_FLAGS)
            done = self._run(folder, "rustc", *flags, "-o", program.name, judge.RUST_FILE)
        if done.failure:
            summary = f"{BUILD_FAILED} (edition {edition}, --cfg atcoder)"
            first, *errors = done.explained(summary).split("\n")
            advice = self._advice(edition, changed, done.printed)
            raise HarnessError("\n".join([first + advice, *errors]))
        if self.crates:
            built = Command((str(self.cache / "release" / PROGRAM),), self.origin)
            shutil.copy(built.argv(folder, {})[0], program)
        if version > _version(judge.RUST_VERSION):
            self._check_version(bundle, folder)
        return Command((str(program),), judge.RUST_FILE)

    def _advice(self, edition: str, changed: list[str], said: str) -> str:
        """Say how to remove each difference between the solver's own build and this one."""
        steps = [f"switch to {', '.join(changed)}"] if changed else []
        if lints := ", ".join(dict.fromkeys(DENIED_LINT.findall(said))):  # `cargo fix` leaves them
            steps.append(f"begin the main file with `#![allow({lints})]`")
        elif self.edition < edition:
            steps.append(
                f"move from edition {self.edition} with `cargo fix --edition` "
                "(in a lone file, rename `gen` to `r#gen`)"
            )
        return f". To build as the judge does, {', and '.join(steps)}." if steps else ""

    def _write_package(self, bundle: Bundle, folder: Path, edition: str) -> list[str]:
        """Take the judge's copy of each crate that it has. Describe those that this changes."""
        own = {key: spec for key, spec in self.crates.items() if key in judge.RUST_CRATES}
        judges = {key: judge_crates.judges_spec(key) for key in own}
        tree = self._resolve(folder, edition, {**self.crates, **judges})
        if more := set(judge_crates.shared_crates(tree.stdout)) - judges.keys():
            judges |= {key: judge_crates.judges_spec(key) for key in sorted(more)}
            tree = self._resolve(folder, edition, {**self.crates, **judges})
        if tree.failure:
            if "crates" not in self.ignored:
                summary = "cargo cannot get the judge's crates (`--ignore crates` takes yours)"
                raise HarnessError(tree.explained(summary))
            self._write_manifest(folder, edition, self.crates)
            return []
        for key, spec in own.items():
            if release := judge_crates.other_release(key, spec):
                bundle.may_score_otherwise = True
                bundle.warnings.append(notices.CheckedWithJudgesCrate(key, release))
        return list(judge_crates.differences(own, self.lock))

    def _resolve(self, folder: Path, edition: str, crates: Mapping[str, Spec]) -> ToolResult:
        """Lock and download the crates. Those that cargo already has need no network."""
        self._write_manifest(folder, edition, crates)
        done = self._run(folder, *TREE, "--offline")
        return self._run(folder, *TREE, env={"CARGO_NET_RETRY": "0"}) if done.failure else done

    def _write_manifest(self, folder: Path, edition: str, crates: Mapping[str, object]) -> None:
        manifest = {
            "package": {"name": PROGRAM, "version": "0.0.0", "edition": edition},
            "bin": [{"name": PROGRAM, "path": judge.RUST_FILE}],
            "dependencies": crates,
            "workspace": {},
        }
        text = f"{tomlkit.dumps(manifest)}\n{judge.RUST_PROFILE}"
        (folder / MANIFEST).write_text(text, encoding="utf-8")
        (folder / LOCK).write_bytes(self.lock)

    def _check_version(self, bundle: Bundle, folder: Path) -> None:
        """Ask clippy whether the file uses a part of the library that the judge's Rust lacks."""
        (folder / "clippy.toml").write_text(f'msrv = "{judge.RUST_VERSION}"\n', encoding="ascii")
        try:
            if self.crates:
                done = self._cargo(folder, "clippy", "--message-format=json", "--", *CLIPPY_FLAGS)
            else:
                words = *judge.RUSTC_FLAGS, "--emit=metadata", "--error-format=json", *CLIPPY_FLAGS
                done = self._run(folder, "clippy-driver", *words, judge.RUST_FILE)
        except HarnessError as error:  # it is not installed
            done = ToolResult(str(error), "", "")
        if done.failure:
            bundle.judge_differences["msrv"] = (
                f"your rustc is newer than the judge's {judge.RUST_VERSION}, and clippy did not "
                "run to check the file against that (`rustup component add clippy`)"
            )
        lines = (json.loads(line) for line in done.printed.split("\n") if line.startswith("{"))
        for found in (line if "code" in line else line.get("message", {}) for line in lines):
            if (found.get("code") or {}).get("code") == TOO_NEW:
                span = found["spans"][0]
                line = span["text"][0]
                item = line["text"][line["highlight_start"] - 1 : line["highlight_end"] - 1]
                bundle.judge_differences["msrv"] = (
                    f"the judge has Rust {judge.RUST_VERSION}, which lacks `{item:.80}`"
                )
                return

    def _cargo(self, folder: Path, action: str, *words: str) -> ToolResult:
        options = "--quiet", "--release", f"--target-dir={self.cache}"
        return self._run(folder, "cargo", action, *options, *words)

    def _run(self, folder: Path, *words: str, env: Mapping[str, str] | None = None) -> ToolResult:
        # The first variable wins over RUSTFLAGS and over every config of cargo's.
        flags = {"CARGO_ENCODED_RUSTFLAGS": "\x1f".join(judge.RUST_FLAGS)}
        settings = flags | {"CLIPPY_CONF_DIR": str(folder), **(env or {})}
        return run_tool(Command(words, self.origin).argv(folder, {}), folder, env=settings)


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]+", text)[:2]))
