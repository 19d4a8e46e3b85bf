"""The former home of `cpp_flags`."""

from harness.languages.cpp.compiler import cpp_flags

__all__ = ["cpp_flags"]
