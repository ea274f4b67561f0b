"""Campaigns, their cases and reductions, as they are stored."""

import zlib
from collections import Counter
from typing import Any

import msgspec
from django.conf import settings
from django.db import models
from django.db.models import Q

from generator.core.errors import SmithError
from generator.core.evidence import Blame
from generator.core.language import Language
from generator.core.options import Options
from generator.core.outcome import Outcome
from generator.core.program import Program
from generator.core.runner import Build, Runner
from generator.core.seeds import Seeds
from generator.drive import case as engine
from generator.drive.bounded import NEVER_MADE
from generator.judge.signature import Signature, Verdict
from generator.languages import registry
from smithweb.fields import AnyText, Packed
from smithweb.work.models import Job, Machine, Refusal


class Status(models.TextChoices):
    """How a case is listed and counted: by its verdict, unless it is wholly known or was set aside."""

    OK = "ok", "OK"
    MISMATCH = "mismatch", "MISMATCH"
    ERROR = "error", "ERROR"
    UNSTABLE = "unstable", "UNSTABLE"
    KNOWN = "known", "known"
    ASIDE = "aside", "set aside"

    @classmethod
    def of(cls, case: engine.Case) -> "Status":
        return cls.ASIDE if case.aside else cls.KNOWN if case.excused else cls[case.verdict.name]


class Counts(models.Model):
    """One field for each `Status`."""

    ok = models.BigIntegerField(default=0)
    mismatch = models.BigIntegerField(default=0)
    error = models.BigIntegerField(default=0)
    unstable = models.BigIntegerField(default=0)
    known = models.BigIntegerField(default=0)
    aside = models.BigIntegerField(default=0)
    elapsed = models.FloatField(default=0, help_text="Seconds in which some worker was checking it.")

    class Meta:
        abstract = True

    @property
    def counts(self) -> dict[Status, int]:
        return {status: getattr(self, status.value) for status in Status}

    @property
    def done(self) -> int:
        return sum(self.counts.values())

    @property
    def failures(self) -> int:
        return self.mismatch + self.error + self.unstable


class CampaignSet(models.QuerySet["Campaign"]):
    def listed(self) -> "CampaignSet":
        return self.filter(deleted=False).exclude(source=Campaign.Source.PASTED)


class Campaign(Counts):
    class Source(models.TextChoices):
        SEEDS = "seeds"
        CORPUS = "corpus"
        IMPORTED = "imported"
        PASTED = "pasted"

    class State(models.TextChoices):
        PREPARING = "preparing"
        RUNNING = "running"
        PAUSED = "paused"
        """A runner was rebuilt. Resuming goes on with the new build."""
        STOPPED = "stopped"
        FINISHED = "finished"
        FAILED = "failed"

    name = AnyText(blank=True)
    language = models.TextField()
    version = models.IntegerField(default=0, help_text="Of the generator.")
    preset = models.TextField(blank=True)
    setup = models.JSONField(default=dict, blank=True, help_text="For the preset: `Setup.changed()`.")
    options = models.JSONField(default=dict, blank=True, help_text="`Options.changed()`, narrowed once prepared.")
    runners: Packed[tuple[Runner, ...]] = Packed(tuple[Runner, ...], default=tuple)
    """Those that were chosen. Once it is prepared, the preset's stand before them."""
    runner_flags = models.JSONField(default=list, blank=True, help_text="The flags of `smith drive` that give them.")
    builds: Packed[tuple[Build, ...]] = Packed(tuple[Build, ...], default=tuple)
    baseline = AnyText(blank=True, help_text="The name of one of its runners.")
    timeout = models.FloatField(blank=True, help_text="For each step, in seconds. By default the language's.")
    warm = models.BooleanField(default=True)
    excuse_known = models.BooleanField(default=True)

    source = models.TextField(choices=Source, default=Source.SEEDS)
    seeds = models.TextField(blank=True, help_text="Empty for as many as the time allows, from `first_seed` on.")
    first_seed = models.BigIntegerField(default=0)
    corpus = models.JSONField(default=list, blank=True, help_text="Places, as `--corpus` takes them.")
    corpus_digest = models.TextField(blank=True)
    time_budget = models.FloatField(null=True, blank=True, help_text="In seconds.")

    state = models.TextField(choices=State, default=State.PREPARING)
    message = AnyText(blank=True, help_text="Why it paused or failed.")
    notes = models.JSONField(default=list, blank=True, help_text="What was switched off to suit the runners.")
    total = models.BigIntegerField(null=True, blank=True, help_text="How many programs its source holds, if it ends.")
    cursor = models.BigIntegerField(default=0, help_text="The first position that no worker has been given.")
    preparations = models.IntegerField(default=0)
    prepared_at = AnyText(blank=True, help_text="The `Machine.place` whose builds it uses.")
    deleted = models.BooleanField(default=False, help_text="It remains only for the cases that outlive it.")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)
    advanced = models.DateTimeField(null=True, blank=True, help_text="When cases were last recorded.")

    objects = CampaignSet.as_manager()

    def __str__(self) -> str:
        return self.name or f"Campaign {self.pk}"

    def save(self, **how: Any) -> None:
        self.timeout = self.timeout or self.get_language().timeout
        super().save(**how)

    def get_language(self) -> Language[Any]:
        return registry.get(self.language)

    def get_options(self) -> Options:
        options: Options = self.get_language().options.of(self.options)
        return options

    def get_seeds(self) -> Seeds:
        return Seeds.parse(self.seeds) if self.seeds else Seeds.onward(self.first_seed)

    def position_of(self, seed: int) -> int:
        """Where the seed stands in the list, or would."""
        return sum(max(0, min(seed, span.stop) - span.start) for span in self.get_seeds().ranges)

    def check_generator(self) -> None:
        if self.source == self.Source.SEEDS and (now := self.get_language().version) != self.version:
            raise SmithError(
                f"This campaign's programs came from generator version {self.version}, and this is version {now}, "
                "in which its seeds give other programs."
            )

    @property
    def group(self) -> str:
        """For the jobs that need its runners."""
        return f"campaign:{self.pk}"

    @property
    def refusals(self) -> "models.QuerySet[Refusal]":
        return Refusal.objects.filter(group=self.group, machine__in=Machine.objects.alive()).select_related("machine")

    @property
    def active(self) -> bool:
        return self.state in (self.State.PREPARING, self.State.RUNNING)

    @property
    def speed(self) -> float:
        """Programs per second."""
        return self.done / self.elapsed if self.elapsed else 0.0

    @property
    def seconds_left(self) -> float | None:
        by_count = [(self.total - self.done) / self.speed] if self.total and self.speed else []
        by_time = [max(0.0, self.time_budget - self.elapsed)] if self.time_budget else []
        return min(by_count + by_time, default=None)

    @property
    def progress(self) -> float:
        """From 0 to 1."""
        by_time = self.elapsed / self.time_budget if self.time_budget else 0.0
        return min(1.0, max(self.done / self.total if self.total else 0.0, by_time))


class Upload(models.Model):
    """A file of a campaign's corpus. It lives in the database because workers share no disk."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="uploads")
    name = AnyText()
    digest = models.TextField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name


class Tick(Counts):
    """A campaign's counts at one moment. They thin out as it ages, so a week has about a thousand."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="ticks")
    at = models.DateTimeField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.done} after {self.elapsed:.0f} s"


class Statistics(models.Model):
    """Counts by name: those of `generator.drive.case.Usage`, and the cases that hit each known divergence."""

    campaign = models.OneToOneField(Campaign, models.CASCADE, primary_key=True, related_name="statistics")
    features = models.JSONField(default=dict)
    generated = models.JSONField(default=dict)
    sampled = models.JSONField(default=dict)
    ran = models.JSONField(default=dict)
    known = models.JSONField(default=dict)

    def __str__(self) -> str:
        return f"Statistics of campaign {self.pk}"

    @property
    def usage(self) -> engine.Usage:
        return engine.Usage(*map(Counter[str], (self.features, self.generated, self.sampled, self.ran)))


class SignatureCount(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="signatures", db_index=False)
    key = models.TextField()
    signature: Packed[Signature] = Packed(Signature)
    count = models.BigIntegerField(default=0)
    confirmed = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="one_count_per_signature")]

    def __str__(self) -> str:
        return self.signature.title


class Case(models.Model):
    """The slim row that every program gets. What else is stored of it is its `Detail`."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="cases", db_index=False)
    position = models.BigIntegerField(null=True, help_text="In the source. None for a case that came of another.")
    seed = models.BigIntegerField(null=True)
    path = AnyText(blank=True)
    status = models.TextField(choices=Status)
    signature = models.TextField(blank=True, help_text="Its key.")
    summary = AnyText(blank=True, help_text="Its signature's title, its known divergences, or why it was set aside.")
    seconds = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "position"], name="one_case_per_position")]
        indexes = [
            models.Index(fields=["campaign", "status", "position"]),
            models.Index(fields=["campaign", "position"], condition=Q(signature__gt=""), name="failures"),
            models.Index(
                fields=["campaign", "signature", "position"], condition=Q(signature__gt=""), name="cases_by_signature"
            ),
        ]

    def __str__(self) -> str:
        return self.path if self.seed is None else f"seed {self.seed}"

    @property
    def key(self) -> engine.Key:
        return self.path if self.seed is None else self.seed

    @property
    def stored(self) -> "Detail | None":
        return getattr(self, "detail", None)

    def program(self) -> Program:
        """As stored, or generated again. Raises `SmithError`, saying why, if neither can be done."""
        if self.stored and self.stored.program:
            return self.stored.program
        if self.seed is None or self.campaign.source != Campaign.Source.SEEDS:
            raise SmithError("The text of this file is not stored. Run it again to see it.")
        if self.summary.startswith(NEVER_MADE):
            raise SmithError(self.summary)
        self.campaign.check_generator()
        return self.campaign.get_language().generate(self.seed, self.campaign.get_options())

    def outcomes(self, *, whole: bool = False) -> tuple[Outcome, ...]:
        """Empty if none are stored. Unless `whole`, a long stream has only its head, tail and first difference."""
        brief = self.stored.outcomes if self.stored else ()
        if not whole or not self.stored or not self.stored.clipped:
            return brief
        long = {each.index: each.outcome for each in self.long_outcomes.all()}
        return tuple(long.get(index, outcome) for index, outcome in enumerate(brief))

    def outcome(self, index: int) -> Outcome:
        """One runner's, whole."""
        long = self.long_outcomes.filter(index=index).first()
        return long.outcome if long else self.outcomes()[index]

    def value(self) -> engine.Case:
        """As the engine has it, with whole outcomes."""
        detail = self.stored or Detail()
        verdict = {Status.KNOWN: Verdict.MISMATCH, Status.ASIDE: Verdict.ERROR}.get(Status(self.status))
        return engine.Case(
            self.key,
            verdict or Verdict(self.status.upper()),
            detail.signature,
            self.program().stored(),
            self.outcomes(whole=True),
            self.seconds,
            tuple(self.summary.split(", ")) if self.status == Status.KNOWN else detail.known,
            detail.confirmed,
            detail.history,
            self.summary if self.status == Status.ASIDE else "",
        )


class Detail(models.Model):
    """The rest of a case that failed, was run again, or is kept."""

    class Worth(models.TextChoices):
        NEW = "new"
        """It goes when its campaign is deleted."""
        DUPLICATE = "duplicate"
        """Its finding has better cases. It outlives its campaign, but the disk budget may drop its outcomes."""
        KEPT = "kept"

    case = models.OneToOneField(Case, models.CASCADE, primary_key=True, related_name="detail")
    parent = models.ForeignKey(Case, models.SET_NULL, null=True, related_name="offshoots")
    origin = models.TextField(blank=True, help_text="How it came of its parent, such as 'met while reducing'.")
    program: Packed[Program | None] = Packed(Program, null=True)
    outcomes: Packed[tuple[Outcome, ...]] = Packed(tuple[Outcome, ...], default=tuple)
    clipped = models.BooleanField(default=False, help_text="Some outcomes are whole only as `LongOutcome`.")
    signature: Packed[Signature | None] = Packed(Signature, null=True)
    known: Packed[tuple[str, ...]] = Packed(tuple[str, ...], default=tuple)
    history: Packed[tuple[engine.Key, ...]] = Packed(tuple[engine.Key, ...], default=tuple)
    confirmed = models.BooleanField(default=False)
    blamed = models.BooleanField(default=False, help_text="Blame has been tried. It may have found nothing.")
    blame: Packed[Blame | None] = Packed(Blame, null=True)
    worth = models.TextField(choices=Worth, default=Worth.NEW)
    size = models.BigIntegerField(default=0, help_text="The bytes of its text and outcomes; 0 once they are dropped.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["worth", "size"])]

    def __str__(self) -> str:
        return f"Detail of case {self.pk}"


class LongOutcome(models.Model):
    case = models.ForeignKey(Case, models.CASCADE, related_name="long_outcomes")
    index = models.IntegerField()
    data = models.BinaryField()

    def __str__(self) -> str:
        return f"Outcome {self.index} of case {self.case_id}"

    @classmethod
    def of(cls, case: Case, index: int, outcome: Outcome) -> "LongOutcome":
        return cls(case=case, index=index, data=zlib.compress(msgspec.msgpack.encode(outcome), 1))

    @property
    def outcome(self) -> Outcome:
        return msgspec.msgpack.decode(zlib.decompress(self.data), type=Outcome)


class Reduction(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        STOPPED = "stopped"
        FINISHED = "finished"
        FAILED = "failed"

    case = models.OneToOneField(Case, models.CASCADE, related_name="reduction")
    state = models.TextField(choices=State, default=State.WAITING)
    message = AnyText(blank=True, help_text="Why it failed, or what else there is to know.")
    best: Packed[Program] = Packed(Program)
    signature: Packed[Signature | None] = Packed(Signature, null=True)
    """Of `best`. A wrong value that made the whole program throw is, by itself, only a wrong value."""
    blame: Packed[Blame | None] = Packed(Blame, null=True)
    outcomes: Packed[tuple[Outcome, ...]] = Packed(tuple[Outcome, ...], default=tuple)
    """Of `best`, with long streams clipped, once it has finished."""
    curve = models.JSONField(default=list, help_text="[seconds, runs, tokens] at the start and after each gain.")
    runs = models.IntegerField(default=0)
    seconds = models.FloatField(default=0)
    confirmed = models.BooleanField(default=False, help_text="`best` failed in the same way, cold.")
    minimal = models.BooleanField(default=False, help_text="No pass has a smaller candidate left.")
    reproduced = models.IntegerField(default=0, help_text="In how many of `tries`.")
    tries = models.IntegerField(default=0)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    by = models.ForeignKey(settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Reduction of case {self.case_id}"

    @property
    def active(self) -> bool:
        return self.state in (self.State.WAITING, self.State.RUNNING)
