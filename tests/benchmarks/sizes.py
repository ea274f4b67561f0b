"""The options for programs of about ten times the usual size. A file of properties has no size to choose."""

TENFOLD = {
    "clojure": {"max_funcs": 50, "max_values": 90, "max_twins": 30, "max_globals": 20},
    "clojure-syntax": {"size": 600},
    "shell": {"sections": 80},
    "sysy": {"statements": 100, "max_funcs": 50},
    "wisp": {"sections": 40},
}
