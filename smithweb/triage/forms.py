"""The forms that name runners."""

from collections.abc import Sequence
from typing import Any

from django import forms

from generator.core.errors import SmithError
from generator.core.runner import Runner as Definition
from generator.languages import registry
from smithweb.campaigns.forms import LinesField
from smithweb.runners.control import typed
from smithweb.runners.models import Runner

MAX_PASTED = 2**20


def stored_runners(language: str) -> dict[str, Runner]:
    return {runner.name: runner for runner in Runner.objects.filter(language=language, retired=False)}


def runners_named(language: str, names: Sequence[str]) -> list[Definition]:
    """In the order given. Only stored runners can be named, so anyone may be let to."""
    stored = stored_runners(language)
    names = list(dict.fromkeys(filter(None, map(str.strip, names))))
    for name in names:
        if name not in stored:
            raise SmithError(f"There is no runner named {name[:200]!r}. An administrator can add it under Runners.")
    return [stored[name].definition for name in names]


class _Text(forms.CharField):
    def __init__(self, rows: int, **options: Any) -> None:
        widget = forms.Textarea({"rows": rows, "spellcheck": "false", "wrap": "off"})
        super().__init__(strip=False, max_length=MAX_PASTED, widget=widget, **options)

    def to_python(self, value: Any) -> str:
        """A browser sends every line end as CRLF."""
        return (super().to_python(value) or "").replace("\r\n", "\n")


class PlaygroundForm(forms.Form):
    text = _Text(18, label="Program")
    stdin = _Text(2, label="stdin", required=False)
    runners = forms.MultipleChoiceField(required=False, widget=forms.CheckboxSelectMultiple)
    commands = LinesField(
        label="Other runners", help_text="One a line: a command with {} for the file, or a release's number."
    )

    def __init__(self, language: str, offered: Sequence[Definition], *args: Any, **kwargs: Any) -> None:
        """`offered` are runners to choose from beside the stored ones, which win where a name is the same."""
        super().__init__(*args, **kwargs)
        self._runners = {runner.name: runner for runner in offered}
        self._runners |= {name: runner.definition for name, runner in stored_runners(language).items()}
        self.fields["runners"].choices = [(name, name) for name in self._runners]  # type: ignore[attr-defined]
        chosen = registry.get(language)
        if ".in" not in chosen.companions(chosen.control):  # Its programs take no input.
            del self.fields["stdin"]
        self.fields["text"].widget.attrs |= {"data-key": "e", "data-does": "Edit the program"}

    def clean(self) -> None:
        if not self.cleaned_data.get("runners") and not self.cleaned_data.get("commands"):
            self.add_error("runners" if self._runners else "commands", "Choose at least one runner.")

    def chosen(self) -> list[Definition]:
        data = self.cleaned_data
        return [*(self._runners[name] for name in data["runners"]), *map(typed, data["commands"])]
