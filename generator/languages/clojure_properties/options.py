"""What shapes a campaign of properties, and what its runners can be told."""

from dataclasses import dataclass

from generator.core.options import Options, Setup, Shape, choice, number, text

LAWS = "laws"
EXAMPLES = ("reverse", "sum", "sort", "repeats")


@dataclass(frozen=True)
class PropertyOptions(Options):
    properties: str = text("a Clojure file of test.check properties", shape=Shape.FILE)
    shipped: str = choice((LAWS, *EXAMPLES), "the properties of ours to check when no file is given")
    only: str = text("check only the property of this name")
    tests: int = number(0, 0, 10_000_000, "tests of each property for each seed; 0 leaves it to the property, or 100")
    max_size: int = number(0, 0, 1_000_000, "test.check's largest size; 0 leaves it to the property, or 200")


@dataclass(frozen=True)
class PropertySetup(Setup):
    class_path: str = text("the folders and jars of the code under test, separated by colons")
    deps: str = text("the deps.edn of the code under test, or its folder", shape=Shape.PATH)
    releases: str = text("the Clojure releases to run on, separated by commas; by default the one in deps.edn, or ours")
