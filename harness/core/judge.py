"""The rules of AtCoder's judge, as data. Nothing here was tried on the live judge.

The source is a public copy of AtCoder's language list, saved on 2026-11-09 in the GitHub repository
poisonkumaa/ahc074, except where a comment names another.
"""

# What most heuristic contests allow a case.
TIME_LIMIT = 2.0  # seconds
MEMORY_MIB = 1024

SOURCE_KIB = 512  # a submission is one file under this size; from contestants' reports

# GCC 15.2
CPP_FILE = "Main.cpp"
CPP_STANDARD = "gnu++23"
CPP_FLAGS = ("-O2", "-march=native", "-DONLINE_JUDGE", "-DATCODER")
CPP_CHECKED_FLAGS = (  # these refuse a program, or slow it, where the defaults would not
    *("-ftrivial-auto-var-init=zero", "-fconstexpr-depth=1024"),
    *("-fconstexpr-loop-limit=524288", "-fconstexpr-ops-limit=2097152"),
)
CPP_FURTHER_FLAGS = ("-DNOMINMAX", *CPP_CHECKED_FLAGS, "-pthread", "-fopenmp", "-Wall", "-Wextra")
CPP_MODULES_FLAG = "-fmodules"
CPP_LINK_FLAGS = ("-lstdc++exp",)
# The other libraries: the folders of their headers, each with a file that every copy has, and how
# their `-l` flags begin.
CPP_LIBRARY_FOLDERS = {
    "absl": "base/config.h",
    "boost": "version.hpp",
    "Eigen": "Core",
    "immer": "config.hpp",
    "ortools": "base/version.h",
    "range/v3": "version.hpp",
    "torch": "library.h",
}
CPP_LIBRARY_FLAGS = ("-labsl_", "-lboost_", "-lgmp", "-lortools", "-lz3", "-ltorch", "-l_lightgbm")
CPP_HEADERS = frozenset(  # the AtCoder Library
    f"atcoder/{name}{suffix}"
    for name in (
        *("all", "convolution", "dsu", "fenwicktree", "lazysegtree", "math", "maxflow"),
        *("mincostflow", "modint", "scc", "segtree", "string", "twosat", "internal_bit"),
        *("internal_csr", "internal_math", "internal_queue", "internal_scc"),
        "internal_type_traits",
    )
    for suffix in ("", ".hpp")
)
# What else it has: the headers of C, POSIX and glibc that end in `.h`, and folders of headers.
_CPP_C_HEADERS = """
    alloca assert byteswap complex cpuid ctype cxxabi dirent dlfcn endian err errno execinfo fcntl
    features fenv float getopt gmp gmpxx inttypes iso646 libgen limits locale malloc math memory omp
    poll pthread quadmath regex sched search semaphore setjmp signal spawn stdalign stdarg stdatomic
    stdbool stddef stdint stdio stdio_ext stdlib string strings syscall termios tgmath threads time
    uchar ucontext unistd values wchar wctype z3 z3++
"""
CPP_C_HEADERS = frozenset(f"{name}.h" for name in _CPP_C_HEADERS.split())
CPP_HEADER_FOLDERS = (
    *("ankerl", "arpa", "bits", "debug", "decimal", "experimental", "ext", "LightGBM", "linux"),
    *("netinet", "parallel", "sys", "tr1", "tr2", "unsupported/Eigen", *CPP_LIBRARY_FOLDERS),
)

# CPython 3.13.7 and PyPy 3.11. Before the cases, the judge runs the file once with this argument
# and no input. It keeps the files that this writes, and ignores the exit code.
PYTHON_FILE = "Main.py"
CPYTHON_VERSION, PYPY_VERSION = (3, 13), (3, 11)
COMPILE_PHASE_ARGUMENT = "ONLINE_JUDGE"
PYTHON_OPTIONS = ("-X", "int_max_str_digits=0")  # in a case, for both interpreters
# The packages and what they depend on, by their names in an `import`.
_BOTH_PYTHONS = """
    acl_cpp atcoder bitarray cppyy dateutil joblib more_itertools mpmath networkx numpy pandas pulp
    pytz scipy shapely six sklearn sortedcontainers sympy threadpoolctl tzdata z3
"""
_CPYTHON_ONLY = """
    absl Cython cython filelock fsspec functorch gmpy2 google immutabledict jinja2 lightgbm llvmlite
    markupsafe numba ortools polars pyrsistent pyximport rustworkx setuptools torch
    typing_extensions
"""
_PYPY_ONLY = "__pypy__ _continuation cffi greenlet pypyjit"
CPYTHON_PACKAGES = frozenset((_BOTH_PYTHONS + _CPYTHON_ONLY).split())
PYPY_PACKAGES = frozenset((_BOTH_PYTHONS + _PYPY_ONLY).split())
PYPY_RUN = ("pypy3", *PYTHON_OPTIONS, PYTHON_FILE)

# Go 1.25.1, in a module that has gods, gonum, gostl, immutable, x/exp and ac-library-go.
GO_FILE = "main.go"
GO_BUILD = ("go", "build", "-o", "a.out")
GO_RUN = ("./a.out",)

# OpenJDK 24.0.2. The judge adds ac_library.jar and bifurcan.jar to both class paths. The list names
# only a script that runs a case; the options are from a public copy of it, for `MEMORY_MIB`.
JAVA_FILE = "Main.java"
JAVA_BUILD = ("javac", JAVA_FILE)
JAVA_OPTIONS = (f"-Xmx{MEMORY_MIB * 90 // 100}M", f"-Xss{MEMORY_MIB}M", "-DONLINE_JUDGE=true")
JAVA_RUN = ("java", *JAVA_OPTIONS, "Main")

# C# 13 on .NET 9.0.8, in a project named Main. The judge has restored it, and adds `--no-restore`.
# It also adds `--tl:off`, which changes only the log, and on which .NET 7 fails.
CSHARP_FILE = "Main.cs"
CSHARP_BUILD = ("dotnet", "publish", "-c", "Release", "-o", "publish", "--nologo", "-v", "q")
CSHARP_RUN = ("./publish/Main",)

# Nim 2.2.4. For Nim 1.6.20, the judge leaves out the last flag.
NIM_FILE = "Main.nim"
NIM_FLAGS = (
    *("-d:release", "--opt:speed", "--multimethods:on", "--warning[SmallLshouldNotBeUsed]:off"),
    *("--hints:off", "--maxLoopIterationsVM:10000000000000", "--maxCallDepthVM:10000000000000"),
)
NIM_BUILD = ("nim", "cpp", *NIM_FLAGS, "-o:a.out", NIM_FILE)
NIM_RUN = ("./a.out",)

# `cargo build --release`. The edition, `lto` and `--cfg` are from the GitHub repository
# SakanaAI/ALE-Bench.
RUST_FILE = "main.rs"
RUST_VERSION = "1.89.0"
RUST_EDITION = "2024"
RUST_PROFILE = "[profile.release]\nlto = true\n"  # in Cargo.toml
RUST_FLAGS = ("--cfg", "atcoder")  # `rustflags` in .cargo/config.toml
RUSTC_FLAGS = (  # all that, for rustc without cargo
    *("--edition", RUST_EDITION, "-C", "opt-level=3", "-C", "lto"),
    *RUST_FLAGS,
)
# From that repository's copy of the judge's manifest of October 2025, which pins each version.
_CRATES = """
    ac-library-rs=0.2.0 alga=0.9.3 amplify=4.9.0 amplify_derive=4.0.1 amplify_num=0.5.3 argio=0.2.0
    ascii=1.1.0 az=1.2.1 bitset-fixed=0.1.0 bitvec=1.0.1 bstr=1.12.0 btreemultimap=0.1.1
    counter=0.7.0 easy-ext=1.0.2 either=1.15.0 fixedbitset=0.5.7 getrandom=0.3.3 glidesort=0.1.2
    hashbag=0.1.12 im-rc=15.1.0 indexing=0.4.1 indexmap=2.11.0 itertools=0.14.0 itertools-num=0.1.3
    lazy_static=1.5.0 libm=0.2.15 maplit=1.0.2 memoise=0.3.2 multimap=0.10.1 multiversion=0.8.0
    nalgebra=0.34.0 ndarray=0.16.1 num=0.4.3 num-bigint=0.4.6 num-complex=0.4.6 num-derive=0.4.2
    num-integer=0.1.46 num-iter=0.1.45 num-rational=0.4.2 num-traits=0.2.19 omniswap=0.1.0
    once_cell=1.21.3 ordered-float=5.0.0 pathfinding=4.14.0 permutohedron=0.2.4 petgraph=0.8.2
    primal=0.3.3 proconio=0.5.0 rand=0.9.2 rand_chacha=0.9.0 rand_core=0.9.3 rand_distr=0.5.1
    rand_hc=0.4.0 rand_pcg=0.9.0 rand_xorshift=0.4.0 rand_xoshiro=0.7.0 recur-fn=2.2.0 regex=1.11.2
    rpds=1.1.1 rustc-hash=2.1.1 smallvec=1.15.1 static_assertions=1.1.0 statrs=0.18.0
    superslice=1.0.0 tap=1.0.1 text_io=0.1.13 thiserror=2.0.16 varisat=0.2.2
"""
RUST_CRATES = dict(crate.split("=") for crate in _CRATES.split())
# Beyond the default ones: those that the manifest asks for, and those that its crates switch on in
# each other, as `cargo tree` shows them.
RUST_FEATURES = {
    "amplify": ("c_raw", "rand", "stringly_conversions"),
    "amplify_num": ("std",),
    "either": ("use_std",),
    "getrandom": ("std",),
    "indexing": ("experimental_pointer_ranges",),
    "num-integer": ("i128",),
    "num-iter": ("i128",),
    "num-rational": ("num-bigint-std",),
    "num-traits": ("i128", "libm"),
    "proconio": ("derive",),
    "rand_core": ("os_rng", "std"),
    "smallvec": ("arbitrary", "const_generics", "const_new", "serde", "union", "write"),
}
RUST_CRATE_NAMES = {"ac-library-rs": "ac_library"}  # in code, where that is not the crate's name
