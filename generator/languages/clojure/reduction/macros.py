"""Clojure's special forms and macros, by the shape of their arguments."""

ONE_BINDING = {"if-let", "if-some", "when-let", "when-some", "when-first", "dotimes"}
REBINDING = {"binding", "with-redefs"}
BINDING = {"let", "let*", "loop", "loop*", "for", "doseq", "with-open", "with-local-vars", *ONE_BINDING, *REBINDING}
THREADING = {"->", "->>", "some->", "some->>", "cond->", "cond->>", "doto"}
DEFINING = {"def", "defonce", "defn", "defn-", "defmacro", "defmulti", "defmethod", "declare"} | {
    *("defprotocol", "defrecord", "deftype")
}
EXTENDING = {"extend-type", "extend-protocol"}
WITH_METHODS = {"reify", "proxy", *EXTENDING}
LOADING = {"ns", "in-ns", "require", "use", "import", "refer-clojure"}
UNEVALUATED = {"quote", "var", "comment", ".", "..", "memfn", *LOADING}
DECLARATIONS = {"catch", "finally", "set!", "comment", *DEFINING, *EXTENDING, *LOADING}
"""Forms that are not there for their value, and cannot stand inside another expression."""

FEWEST_ARGUMENTS = {
    **dict.fromkeys((*BINDING, *THREADING, *DEFINING), 1),
    **dict.fromkeys(("fn", "fn*", "letfn", "when", "when-not", "while", "throw", "new", "locking", "assert"), 1),
    **dict.fromkeys(("if", "if-not", "case", "condp", "catch", "as->", "set!", "vswap!"), 2),
    **dict.fromkeys(("if-let", "if-some", "defn", "defn-", "defmacro", "defrecord", "deftype"), 2),
    **{"with-precision": 2, "defmethod": 3, "amap": 4, "areduce": 5},
}
ALL = {*FEWEST_ARGUMENTS, *WITH_METHODS, *UNEVALUATED - {"require", "use", "in-ns"}} | {
    *("do", "and", "or", "cond", "try", "finally", "recur", "delay", "lazy-seq", "lazy-cat", "future", "dosync"),
    *("with-out-str", "with-in-str", "with-bindings", "time"),
}


def is_unknown(name: str) -> bool:
    """Whether a name from some library is, by convention, a macro's."""
    conventional = name.rpartition("/")[2].startswith(("def", "with-", "for-all"))
    return conventional and name not in ALL and name not in ("with-meta", "with-redefs-fn")
