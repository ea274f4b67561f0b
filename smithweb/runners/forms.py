"""The form that defines a runner."""

import re
from dataclasses import replace
from typing import Any

from django import forms

from generator.core.errors import SmithError
from generator.core.runner import Runner, Step, check_file_name, executable_name
from generator.languages import registry
from smithweb.runners.control import typed

_EARLIER_STEPS = ("compile", "assemble", "link")
_RARE = ("folder", "variables", "behind", "dialect", "host")
_VARIABLE = re.compile(r"(?:export\s+)?([A-Za-z_][A-Za-z0-9_]*)\s*=\s*(['\"]?)(.*)\2")


def _plain_file_name(name: str) -> None:
    try:
        check_file_name(name)
    except SmithError as error:
        raise forms.ValidationError(str(error)) from None


def _text(help_text: str, rows: int = 0, **options: Any) -> forms.CharField:
    attributes = {"class": "mono", "spellcheck": "false", "autocapitalize": "off"}
    widget = forms.Textarea({"rows": rows, **attributes}) if rows else forms.TextInput(attributes)
    return forms.CharField(**{"required": False, "help_text": help_text, "widget": widget, **options})


class RunnerForm(forms.Form):
    language = forms.ChoiceField(choices=lambda: [(name, registry.get(name).title) for name in registry.names()])
    command = _text(
        "{} is the program's file, and {dir} a folder for the run. Or a short form, such as a Clojure release: 1.11.1",
        rows=3,
        required=True,
        max_length=20_000,
    )
    name = forms.CharField(required=False, max_length=100, help_text="what pages and share links call it")
    folder = _text("where the command starts, for a local deps.edn or ./compiler")
    variables = _text("NAME=value, one a line. Everyone who is signed in can read them.", rows=2)
    behind = _text("a command to run behind, such as: docker exec -i NAME", label="Prefix")
    dialect = _text("for an implementation that we do not recognise")
    host = _text("a command that serves its programs warm", label="Host command")

    compile = _text("such as: ./compiler {} -o {dir}/out.s", max_length=20_000)
    emits = _text("a file that it writes in {dir}, to show beside each case: out.s", validators=[_plain_file_name])
    assemble = _text("", max_length=20_000)
    link = _text("", max_length=20_000)

    def clean(self) -> None:
        data = self.cleaned_data
        earlier = [data[name] for name in _EARLIER_STEPS if data.get(name)]
        if data.get("emits") and not data.get("compile"):
            self.add_error("compile", "Give the step that writes this file.")
        elif earlier and not any("{}" in command for command in (*earlier, data.get("command", ""))):
            self.add_error(None, "No step names the program. Write {} where its file goes.")

    def clean_command(self) -> str:
        return str(self.cleaned_data["command"]).replace("\r\n", "\n")

    def clean_variables(self) -> tuple[tuple[str, str], ...]:
        pairs = []
        for line in filter(None, map(str.strip, self.cleaned_data["variables"].splitlines())):
            if not (match := _VARIABLE.fullmatch(line)):
                raise forms.ValidationError(f"{line[:40]!r} is not NAME=value.")
            pairs.append((match[1], match[3]))
        return tuple(pairs)

    def definition(self) -> Runner:
        data = self.cleaned_data
        more = {"prefix": data["behind"], **{name: data[name] for name in ("folder", "variables", "dialect", "host")}}
        earlier = [Step(data[name], name, data["emits"] * (name == "compile")) for name in _EARLIER_STEPS if data[name]]
        if not earlier:
            return typed(data["command"], data["name"], **more)
        name = data["name"] or executable_name(earlier[0].command)
        return replace(registry.get(data["language"]).stepwise(name, [*earlier, Step(data["command"])]), **more)

    def steps(self) -> list[forms.BoundField]:
        return [self[name] for name in ("compile", "emits", "assemble", "link")]

    def rare(self) -> list[forms.BoundField]:
        return [self[name] for name in _RARE]
