"""The words for the notices of `languages/`."""

from harness.core import judge
from harness.core.notices import Notice
from harness.languages import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
        case notices.DoubtfulImport(where, module, python):
            return (
                f"{where} imports {module}, which is not in `sources`, and which the judge's "
                f"{python} lacks; that line must never run there."
            )
        case notices.OwnFlags(flags):
            return (
                f"The build passes {flags}, which the judge will not; "
                "speed and rounding may differ."
            )
        case notices.UncheckedFlags(flags, compiler):
            return (
                f"The file was not checked with the judge's {flags}, "
                f"which {compiler} does not take."
            )
        case notices.OwnProfile(keys):
            return f"The judge will not have [profile.release]: {', '.join(keys)}."
        case notices.OwnRustflags():
            return "The judge will not have your RUSTFLAGS, or cargo's rustflags."
        case notices.VariableAtBuild(macro, name):
            return f"{macro}!({name}) may give another value on the judge."
        case notices.UncheckedEdition():
            return (
                f"The file was not checked in the judge's edition, {judge.RUST_EDITION}, which "
                f"this rustc lacks; the judge has Rust {judge.RUST_VERSION}."
            )
        case notices.UncheckedRustVersion():
            return (
                f"The file was not checked against Rust {judge.RUST_VERSION}, the judge's: your "
                "rustc is newer, and clippy did not run (`rustup component add clippy`)."
            )
        case notices.CheckedWithJudgesCrate(crate, own_version):
            return (
                f"The file was checked with the judge's {crate} {judge.RUST_CRATES[crate]}; "
                f"your runs had {own_version}, so its scores may differ."
            )
        case notices.CheckedWithOwnCrate(crate, own_version):
            return (
                f"The file was checked with {crate} {own_version}, but the judge has "
                f"{judge.RUST_CRATES[crate]}; it may not build there."
            )
    raise NotImplementedError(repr(notice))
