"""What the languages whose programs end up in a shell have in common."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, ClassVar, Protocol

from generator.core.header import regenerate
from generator.core.language import Language, OptionsT
from generator.core.program import Program

if TYPE_CHECKING:
    from generator.core.evidence import Blame, Run
    from generator.core.outcome import Outcome

COMMON_SHELLS = ("dash", "ash", "bash", "zsh")


class Probing(Protocol):
    """A module that finds a fault by running parts of a program from the state that the model gives them."""

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run", /) -> "Blame | None": ...
    def isolate(self, program: Program, found: "Blame", /) -> Program | None: ...
    def defuse(self, program: Program, found: "Blame", /) -> Program | None: ...


class OnShells(Language[OptionsT]):
    locale = "C"
    # zsh writes here-documents under the first, and bash runs the file that the second names.
    variables: ClassVar[dict[str, str]] = {"TMPPREFIX": "{dir}/zsh", "BASH_ENV": ""}

    @abstractmethod
    def modelled(self, program: Program) -> Program | None:
        """The program with its answer, if the model can read it and its behaviour is specified."""

    @abstractmethod
    def probing(self) -> Probing: ...

    def load(self, name: str, text: str, beside: Callable[[str], str | None]) -> Program:
        brought = Program(text.replace("\r\n", "\n"), confined=True)
        return regenerate(self, text) or (self.modelled(brought) or brought).stored()

    def blame(self, program: Program, outcomes: "Sequence[Outcome]", run: "Run") -> "Blame | None":
        return self.probing().blame(program, outcomes, run)

    def isolate(self, program: Program, blame: "Blame") -> Program | None:
        return self.probing().isolate(program, blame)

    def defuse(self, program: Program, blame: "Blame") -> Program | None:
        return self.probing().defuse(program, blame)
