"""Small C++ programs with marked lines, and the values that their trials get."""

# Their copies must print what the real literals print. They share one build, so names differ.
ALIKE = {
    "derived": """constexpr float HEAT = 2.5f;  // tune [float 0 10]
        constexpr double TWICE = 2 * HEAT, ONE = 1;
        struct Early { double seen = TWICE; } early;
        void run() { show(HEAT / 3); show(early.seen + ONE); }""",
    "macros": """#define STEPS 1'000LL // tune [log 1 1e12]
        #define MORE (STEPS + 1)
        static constexpr long long EVEN_MORE = MORE + 1;
        void run() { show(EVEN_MORE / 7); decltype(STEPS) copy = 1; show(++copy); }""",
    "members": """struct Settings {
            static constexpr bool ON = true; // tune [bool]
            static const unsigned MASK{0x1fu}; // tune [choice 0x1f 0xffffffff]
            static constexpr int SIZE = 3;
            int own = 4; // tune [int 1 9]
        } settings;
        int table[Settings::SIZE];
        void run() { show(Settings::ON); show(Settings::MASK); show(settings.own); }""",
    "negative": """#define DROP -2 // tune [int -9 9]
        void run() {
            static constexpr int SHIFT = -2; // tune [int -9 9]
            show(1-SHIFT); show(1-DROP); show(DROP < 0u); show(__LINE__);
        }""",
    "suffixes": """auto COUNT = 3u; // tune [int 1 9]
        const auto FINE = 0.5L; // tune [float 0 1]
        auto SEED = 1ULL; // tune [choice 1 18446744073709551557]
        const int TIMES = 1e5; // tune [int 1 1e6]
        void run() { show(COUNT - 10); show(FINE); show(SEED % 1000); show(TIMES); }""",
    "overloads": """#define RATE 0.5f // tune [float 0 1]
        #define FLAG false // tune [bool]
        #define SWITCH 0 // tune [bool]
        void run() { show(RATE); show(FLAG); show(SWITCH); show(sizeof RATE); }""",
    "early_macro": """int later(); int first = later();
        #define DEPTH 3 // tune [int 1 9]
        int later() { return DEPTH; }
        void run() { show(first); }""",
    "lambdas": """auto make() {
            constexpr int GAP = 3; // tune [int 1 9]
            return [&] { return GAP; };
        }
        void run() { auto made = make(); show(1.5); show(made()); }""",
    "changed": """int LEFT = 3; // tune [int 1 9]
        int taken = LEFT--;
        const int PAIR[] = {LEFT, taken};
        void run() { show(PAIR[0]); show(PAIR[1]); }""",
}
VALUES = {
    **{"HEAT": 0.1, "STEPS": 10**11 + 1, "ON": False, "MASK": 2**32 - 1, "own": 7, "DROP": -3},
    **{"SHIFT": -7, "COUNT": 2, "FINE": 0.1, "SEED": 2**64 - 59, "TIMES": 77, "RATE": 0.3},
    **{"FLAG": True, "SWITCH": 1, "DEPTH": 8, "GAP": 6, "LEFT": 5},
}
SHOW = """#include <cstdio>
#include <typeinfo>
template <class T> void show(T x) { printf("%s %.21Lg\\n", typeid(T).name(), (long double) x); }
"""

MARK = " // tune [int 1 9]\n"
# Their copies would compile, and behave otherwise.
REFUSED = {
    "static member": "struct P { static int W; };\nstruct S { int w = P::W; } s;\n"
    f"int P::W = 3;{MARK}",
    "extern": f"extern const int W;\nint early = W;\nconst int W = 3;{MARK}",
    "prototype": f"int f();\nint early = f();\nconst int W = 3;{MARK}int f() {{ return W; }}",
    "constructor": f"struct S {{ S(); int w; }};\nS s;\nconstexpr int W = 3;{MARK}"
    "S::S() : w{W} {}",
    "derived": f"#define W 3{MARK}namespace n {{ int f(); int early = f(); }}\n"
    "int T[] = {W, 2};\nint n::f() { return T[0]; }",
    "object": f"struct P {{\nint w = 3;{MARK}}};\nextern P p;\nint early = p.w;\nP p;",
    "template": f"template <class T> struct S {{\nstatic inline int W = 3;{MARK}}};\n"
    "int early = S<int>::W;",
    "header": {
        "main.cpp": f'#include "s.hpp"\nint W = 3;{MARK}',
        "lib/s.hpp": "extern int W;\ninline int early = W;",
    },
    "other unit": {
        "main.cpp": '#include "w.hpp"\nint early = f();',
        "f.cpp": '#include "w.hpp"\nint f() { return W; }',
        "w.hpp": f"const int W = 3;{MARK}int f();",
    },
    "widening": "#define W 3 // tune [log 1 1e12]\n",
    "quoted": f"#define W 3{MARK}#define TEXT(x) #x\n#define VALUE(x) TEXT(x)\nauto t = VALUE(W);",
}
NOT_COMPILED = {
    "if constexpr": f"constexpr int W = 3;{MARK}int f() {{ if constexpr (W) return 1; return 0; }}",
    "local array": f"const int W = 3;{MARK}int f() {{ int a[W]; return sizeof a; }}",
}
