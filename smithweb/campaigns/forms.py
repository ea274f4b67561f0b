"""The New campaign form."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from generator.core.errors import SmithError
from generator.core.language import Language, Preset
from generator.core.options import Fields, Shape
from generator.core.runner import Runner as Definition
from generator.core.seeds import LARGEST_SEED, SMALLEST_SEED, Seeds
from smithweb.accounts.models import User
from smithweb.campaigns import declared
from smithweb.campaigns.control import MAX_UPLOAD_BYTES
from smithweb.campaigns.models import Campaign
from smithweb.runners.control import register, typed
from smithweb.runners.models import Runner

OWN = "own"
"""In place of a preset: only the runners that are chosen."""
OPTION, SETUP = "option_", "setup_"
_YEAR = 366 * 24 * 60


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.Field):
    widget = FilesInput

    def clean(self, value: list[UploadedFile]) -> dict[str, bytes]:
        if sum(file.size or 0 for file in value or ()) > MAX_UPLOAD_BYTES:
            raise forms.ValidationError(f"Uploads are limited to {MAX_UPLOAD_BYTES // 2**20} MiB. Give a path.")
        files = {file.name or "upload": file.read() for file in value or ()}
        if len(files) < len(value or ()):
            raise forms.ValidationError("Two of these files have the same name. Upload them in a zip.")
        return files


class LinesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": 2, "spellcheck": "false"}), **options)

    def clean(self, value: str | None) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


class CampaignForm(forms.Form):
    """Whatever can carry a command, a path or code is a field only for administrators."""

    preset = forms.ChoiceField(widget=forms.RadioSelect)
    runners = forms.ModelMultipleChoiceField(Runner.objects.none(), required=False, widget=forms.CheckboxSelectMultiple)
    commands = LinesField(
        label="New runners",
        help_text="One a line: a command with {} for the program's file, or a short form such as a release's number.",
    )
    source = forms.ChoiceField(
        choices=[("seeds", "Seeds"), ("time", "A time budget"), ("corpus", "A corpus of files")], initial="seeds"
    )
    seeds = forms.CharField(initial="0-999", required=False, help_text="N, A-B, or a comma list of both")
    minutes = forms.FloatField(initial=10, min_value=0.01, max_value=_YEAR, required=False)
    first_seed = forms.IntegerField(initial=0, min_value=SMALLEST_SEED, max_value=LARGEST_SEED, required=False)
    corpus = LinesField(label="Places", help_text="One a line, as --corpus takes them. Paths are the workers'.")
    uploads = FilesField(label="Or upload files, jars and zips", required=False)
    name = forms.CharField(max_length=200, required=False, help_text="for the lists")
    timeout = forms.FloatField(min_value=0.01, max_value=86_400, required=False, help_text="seconds for each run")
    baseline = forms.CharField(
        required=False,
        widget=forms.TextInput({"list": "runner-names"}),
        help_text="the runner to tell regressions from, by name",
    )
    no_known = forms.BooleanField(
        label="Report known divergences too", required=False, help_text="otherwise they are only labelled and counted"
    )
    cold = forms.BooleanField(label="Run cold", required=False, help_text="a new process for every run; far slower")

    def __init__(self, language: Language[Any], user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.language, self.user = language, user
        self.presets = [each for each in language.presets() if user.is_administrator or not each.needs]
        names = [*(each.name for each in self.presets), OWN]
        asked = (self.data if self.is_bound else self.initial).get("preset")
        self.chosen = self.initial["preset"] = asked if asked in names else names[0]
        self.ready_made: Preset | None = next((each for each in self.presets if each.name == self.chosen), None)
        self.stored = Runner.objects.filter(language=language.name, retired=False)
        self.fields["preset"].choices = [(name, name) for name in names]  # type: ignore[attr-defined]
        self.fields["runners"].queryset = self.stored  # type: ignore[attr-defined]
        self.fields["timeout"].widget.attrs["placeholder"] = f"{language.timeout:g}"
        self._declare(language.options, OPTION)
        if not user.is_administrator:
            del self.fields["commands"], self.fields["corpus"], self.fields["uploads"]
            self.fields["source"].choices = self.fields["source"].choices[:2]  # type: ignore[attr-defined]
        else:
            self._declare(language.setup, SETUP)

    def _declare(self, fields: type[Fields], prefix: str) -> None:
        defaults = self.ready_made.options if self.ready_made and prefix == OPTION else {}
        for name, option in fields.declared().items():
            if self.user.is_administrator or option.shape in declared.HARMLESS:
                self.fields[prefix + name] = declared.form_field(name, option, defaults.get(name, option.default))

    def needed(self) -> list[forms.BoundField]:
        needs = self.ready_made.needs if self.ready_made else ()
        return [self[prefix + need] for need in needs for prefix in (SETUP, OPTION) if prefix + need in self.fields]

    def setup(self) -> list[forms.BoundField]:
        return self._others(SETUP)

    def options(self) -> list[forms.BoundField]:
        return sorted(self._others(OPTION), key=lambda field: field.widget_type == "checkbox")

    def _others(self, prefix: str) -> list[forms.BoundField]:
        needed = self.needed()
        return [field for field in self if field.name.startswith(prefix) and field not in needed]

    def clean_seeds(self) -> str:
        try:
            return str(Seeds.parse(self.cleaned_data["seeds"])) if self.cleaned_data.get("source") == "seeds" else ""
        except SmithError as error:
            raise forms.ValidationError(str(error)) from None

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("source") == "time" and not data.get("minutes") and "minutes" not in self.errors:
            self.add_error("minutes", "Say for how long it should run.")
        if self.errors:
            return
        try:
            self.campaign().get_options()
        except SmithError as error:
            raise forms.ValidationError(str(error)) from None

    def check_whole(self) -> None:
        """What a preview can do without, and a launch cannot."""
        data = dict(self.cleaned_data)
        for field in self.needed():
            if not data.get(field.name):
                self.add_error(field.name, "This preset needs it.")
        if data["source"] == "corpus" and not data["corpus"] and not data["uploads"]:
            self.add_error("corpus", "Give a place, or upload files.")
        names = [runner.name for runner in self._runners()]
        if not self.ready_made and not names:
            self.add_error("runners", "Choose at least one runner, or a preset.")
        elif not self.ready_made and data["baseline"] not in ("", *names):
            self.add_error("baseline", f"It has to be one of the runners: {', '.join(names)}.")

    def campaign(self) -> Campaign:
        """Not saved."""
        data, preset = self.cleaned_data, self.ready_made
        timed = data["source"] == "time"
        return Campaign(
            name=data["name"],
            language=self.language.name,
            preset=preset.name if preset else "",
            setup=declared.given(self.language.setup, SETUP, data),
            options={**(preset.options if preset else {}), **declared.given(self.language.options, OPTION, data)},
            runners=self._runners(),
            baseline=data["baseline"],
            seeds=data["seeds"],
            first_seed=(data["first_seed"] or 0) if timed else 0,
            time_budget=data["minutes"] * 60 if timed else None,
            corpus=data["corpus"] if data["source"] == "corpus" else [],
            timeout=data["timeout"] or self.language.timeout,
            warm=not data["cold"],
            excuse_known=not data["no_known"],
            by=self.user,
        )

    def store_new_runners(self) -> None:
        """They join the chosen ones, under the names that they are given."""
        stored = [register(self.language.name, definition) for definition in self._new_runners()]
        self.cleaned_data |= {"runners": [*self.cleaned_data["runners"], *stored], "commands": []}

    def _new_runners(self) -> list[Definition]:
        return [typed(line) for line in self.cleaned_data.get("commands", ())]

    def _runners(self) -> tuple[Definition, ...]:
        chosen = [*self.stored.filter(name=self.cleaned_data["baseline"]), *self.cleaned_data["runners"]]
        return (*(runner.definition for runner in dict.fromkeys(chosen)), *self._new_runners())


def initial_like(campaign: Campaign) -> dict[str, Any]:
    """The form's values for a campaign like this one. Files have to be uploaded again."""
    declarations = campaign.get_language().options.declared()
    options = {name: value for name, value in campaign.options.items() if name in declarations}
    chose = not campaign.preset or any(word.startswith("--runner=") for word in campaign.runner_flags)
    names = [runner.name for runner in campaign.runners] if chose else []
    return {
        "preset": campaign.preset or OWN,
        "runners": Runner.objects.filter(language=campaign.language, name__in=names, retired=False),
        "source": "corpus" if campaign.source == Campaign.Source.CORPUS else "seeds" if campaign.seeds else "time",
        "seeds": campaign.seeds,
        "minutes": campaign.time_budget and campaign.time_budget / 60,
        "first_seed": campaign.first_seed,
        "corpus": "\n".join(campaign.corpus),
        "timeout": campaign.timeout,
        "baseline": campaign.baseline,
        "no_known": not campaign.excuse_known,
        "cold": not campaign.warm,
        **{SETUP + name: value for name, value in campaign.setup.items()},
        **{OPTION + name: value for name, value in options.items() if declarations[name].shape is not Shape.FILE},
    }
