"""The fields of every command's `--json`, for the reference.

tests/tools/test_json_fields.py reads these rows as `NOTATION` says, and holds them equal to what
the commands print. Text in parentheses is for the reader alone.
"""

NOTATION = """\
Braces hold the fields of an object, or of each object in a list. A word in capitals stands for any
name, and one in italics for the fields of that row. A figure that is not known is null."""

PARTS = {
    "Run": (
        "`run`, `contest`, `objective`, `seeds`, `started`, `tags`, `comment`, `git_commit`, "
        "`source_hash`, `jobs`, `time_limit`, `memory_limit`, `unranked`, `state` (finished, "
        "unfinished, or stopped early by a match), `outdated` (its scores are an old scorer's), "
        "`parameters` {NAME} (variables), `overrides` {NAME} (of `--set`), `base_hash` (the source "
        "without them), `selection` {`rule`, `runs`, `data`} (what picked the seeds)"
    ),
    "Case": (
        "`seed`, `verdict`, `score`, `seconds`, `cpu_seconds`, `memory_mib`, `message`, "
        "`input_hash`, `data` {NAME}"
    ),
    "Summary": (
        "`accepted`, `failed`, `longest_seconds`, `total` and `mean` (in points), `scoring`, "
        "`scaled_mean`, `warnings`"
    ),
    "Figures": (
        "`mean_a`, `mean_b`, `mean_difference` (B minus A), `interval`, `wilcoxon_p`, `wins`, "
        "`ties`, `losses`, `movers` {`seed`, `a`, `b`, `difference`}"
    ),
    "Group": "`labels` {FEATURE}, `ranges` {FEATURE}, `count`",
    "Round": (
        "`parameters` {NAME}, `seeds`, `gain`, `interval`, `failed`, `verdict` (better, unclear, "
        "worse or failed)"
    ),
    "Trial": "*Round*, `trial`, `defaults_failed`",
}

COMMANDS = {
    "init": (
        "`file`, `config` {KEY}, `language`, `solver`, `other_solvers`, `wrote_solver`, `tools`, "
        "`converted`, `picture`, `case` {*Case*}, `not_played` (why), `warnings`"
    ),
    "import": "`imported`, `skipped`",
    "run, try": (
        "*Run*, *Summary*, `worst_seeds`, `peak_memory_mib`, `data` {NAME} (means), `folder`, "
        "`plot`, `cases` {*Case*, `scaled`}, `against` {`run`, `result`, `verdict`, `difference`, "
        "`interval`, `pairs`, `new_failures`, `mended`, `different_inputs`, `data` {NAME {`a`, "
        "`b`}}} (the match, on the scale). For AHC067: `judge_total`, `estimated_rank`, "
        "`entrants`. Several runs come as `runs` {*run, try*}. A try adds `champion` (afterwards)."
    ),
    "list": (
        "`runs` {*Run*, *Summary*, `relative`, `shared_mean` (on the scale), `shared_seeds`, "
        "`match` {`against`, `result`, `scoring`, `difference`, `interval`, `took_title`, `both` "
        "{NAME}}, `groups` {*Group*, `mean`, `interval`}}"
    ),
    "compare": (
        "`a` {*Run*}, `b` {*Run*}, `result` (the last line's word), `verdict` (the same, but never "
        "failed), `met` (in a match), `pairs`, *Figures* (in points), `scoring`, `scaled` "
        "{*Figures*}, `more_seeds` (to settle it), `left_out` {`in_one_run`, `different_inputs`, "
        "`not_selected`, `repeated_inputs`, `known_failures`}, `data` {NAME {`a`, `b`}} (means; "
        "the time is `seconds`), `groups` {*Group*, `mean`, `interval`, `verdict`}, `diff`, "
        "`warnings`"
    ),
    "compare A B C": (
        "`runs` {*Run*}, `scoring`, `count`, `left_out`, `means` {RUN}, `winner`, `tied`, `groups` "
        "{*Group*, `means` {RUN}, `winner`, `tied`}, `warnings`"
    ),
    "trace": (
        "`path`, `runs`, `x`, `keys`, `skipped`, `convergence` {`run`, `key`, `rising`, `gain`, "
        "`last_tenth`, `last_half`, `below_start`, `measured`, `lacking` {REASON}}. With one seed: "
        "`seed`, `rows` {KEY} (of the last run named)."
    ),
    "show": (
        "`path`, `run`, `seed`, `verdict`, `score`, `scoring`, `scaled`, `turn`, `turns` (the last "
        "one). For AHC067: `actions` (T), `presses` (of each bit)."
    ),
    "debug": (
        "*Case*, `files` {KIND}, `debugger`, `profile` {`profiler`, `samples`, `outside`, "
        "`functions` {`name`, `file`, `share`, `with_calls`}, `lines` {`file`, `line`, `share`, "
        "`text`}}"
    ),
    "plot": "`path`, `runs`, `features`. With groups or off the absolute scale: `scoring`, `by`.",
    "report": "`path`, `bytes`, `runs` (with cases in the file), `replays`, `pictures`, `scoring`",
    "tune": (
        "`study`, `storage`, `seeds`, `scoring` (of all means and gains), `trials`, `pruned`, "
        "`failed` and `cases` (of the whole study), `best_trial`, `best_mean`, `best_parameters` "
        "{NAME} (the final's winner's if its gain is real, else the best mean's; with `formulas`, "
        "those that go with them), `defaults` "
        "{NAME}, `importance` {NAME}, `validation` {*Trial* (the final), `heat` {*Trial*} (the "
        "qualifier), `at_large` {*Trial*, `harms`} (all inputs, after `--where`), `on_failed` "
        "{*Trial*} (the failed seeds)}, `failures` {`trial`, `side` (trial, defaults, formulas or "
        "constants), `seed`, `verdict`, `message`, `parameters` {NAME}, `command`}, `applied`, "
        "`diff`, `plots` {NAME}, `warnings`, "
        "`formulas` {NAME} (those kept, as expressions), `code`, `dependence` {*Round*, `by`, "
        "`where`, `formulas` {NAME}, `failure`} (of `--by`; its verdict can be none or not sought)"
    ),
    "choose": (
        "`verdict` (better, or unclear for a single run), `rule`, `choices` {SEED}, `gain` and "
        "`interval` (above 0 is good), `best_single`, `bound`, `scoring`, `features`, `runs` "
        "{*Run*}, `code`, `path`, `warnings`"
    ),
    "pack": (
        "`file`, `bytes`, `language`, `parts`, `run`, `set` {NAME}, `cases` {*Case*}, `measured` "
        "{*Case*} (the solver's), `comparison` {*Figures*, `verdict`, `scoring`}, `chosen` "
        "{`first`, `failed`, `slowest`, `extreme`, `unplayed`, `given`} (seeds), `new_inputs`, "
        "`failure_rate_bound`, `time_limit`, `time_share`, `time_remark`, `warnings`"
    ),
    "restore": "`run`, `written`, `parameters` {NAME}",
    "tag": "`run`, `tags`",
    "comment": "`run`, `comment`, `previous`",
    "export": "`runs` {*Run*, `scoring`, `cases` {*Case*, `scaled`}}",
    "rm": "`removed`, `new_champions`",
    "gc": "`builds`, `builds_in_use`, `leftovers`, `outputs_of`, `bytes`, `dry_run`",
}
