"""The judge's Rust, from a public copy of its manifest of October 2025."""

import re

EDITION = "2024"
# Each crate, with as much of its version as decides what code fits it.
_LISTED = """
    ac-library-rs=0.2 alga=0.9 amplify=4 amplify_derive=4 amplify_num=0.5 argio=0.2 ascii=1 az=1
    bitset-fixed=0.1 bitvec=1 bstr=1 btreemultimap=0.1 counter=0.7 easy-ext=1 either=1
    fixedbitset=0.5 getrandom=0.3 glidesort=0.1 hashbag=0.1 im-rc=15 indexing=0.4 indexmap=2
    itertools=0.14 itertools-num=0.1 lazy_static=1 libm=0.2 maplit=1 memoise=0.3 multimap=0.10
    multiversion=0.8 nalgebra=0.34 ndarray=0.16 num=0.4 num-bigint=0.4 num-complex=0.4
    num-derive=0.4 num-integer=0.1 num-iter=0.1 num-rational=0.4 num-traits=0.2 omniswap=0.1
    once_cell=1 ordered-float=5 pathfinding=4 permutohedron=0.2 petgraph=0.8 primal=0.3
    proconio=0.5 rand=0.9 rand_chacha=0.9 rand_core=0.9 rand_distr=0.5 rand_hc=0.4 rand_pcg=0.9
    rand_xorshift=0.4 rand_xoshiro=0.7 recur-fn=2 regex=1 rpds=1 rustc-hash=2 smallvec=1
    static_assertions=1 statrs=0.18 superslice=1 tap=1 text_io=0.1 thiserror=2 varisat=0.2
"""
VERSIONS: dict[str, str] = dict(re.findall(r"(\S+)=(\S+)", _LISTED))
NAMES_IN_CODE = {"ac-library-rs": "ac_library"}  # where that is not the crate's own name


def other_version(crate: str, requirement: str) -> bool:
    """Whether a manifest's `requirement` asks for a version that the judge's may not stand for."""
    asked = re.fullmatch(r"[=^~ ]*(0\.[0-9]+|[1-9][0-9]*)(?:\..*)?", requirement)
    return bool(asked and asked[1] != VERSIONS[crate])
