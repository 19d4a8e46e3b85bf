"""The words for the notices of `languages/`."""

from harness.core import judge
from harness.core.notices import Notice
from harness.languages import notices


def words(notice: Notice) -> str:
    """Put a notice into words."""
    match notice:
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
        case notices.CheckedWithJudgesCrate(crate, own_version):
            return (
                f"The file was checked with the judge's {crate} {judge.RUST_CRATES[crate]}; "
                f"your runs had {own_version}, so its scores may differ."
            )
    raise NotImplementedError(repr(notice))
