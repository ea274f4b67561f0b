"""The pages and API calls that hold a program, for each language, at the usual size and at ten times that.

Each is opened once for each of a few programs, so no cache helps. Times are CPU time, against an empty page.
"""

import statistics
import tempfile
import time
from collections import defaultdict
from dataclasses import replace

from django.test import Client

from generator.core.errors import SmithError
from generator.core.outcome import Stream
from generator.drive import case as engine
from generator.drive.cause import Cause, Reproducer
from generator.judge.verdict import judge
from generator.languages import registry
from generator.run.panel import Panel
from generator.run.workspace import Workspace
from tests.benchmarks.report import fresh_seeds, row
from tests.benchmarks.sizes import TENFOLD
from tests.smithweb.processes import using_database


def main(full):
    seeds = fresh_seeds(27 if full else 9)
    with tempfile.TemporaryDirectory() as folder, using_database(f"sqlite:///{folder}/db"), Workspace() as workspace:
        from smithweb.accounts.models import User
        from smithweb.automation.models import Token

        user = User.objects.create_user("reader", role="administrator")
        client = Client(headers={"Host": "localhost", "Authorization": f"Bearer {Token.issue(user, 'bench')}"})
        client.force_login(user)
        baseline = statistics.median(seconds(client.get, "/workers/") for _ in range(21))
        row("the baseline, the Workers page with no worker, in ms", 1000 * baseline)
        for language in map(registry.get, registry.names()):
            try:
                panel = Panel(language, language.presets()[0].runners(language.setup())[:1], workspace)
            except SmithError as error:
                row(language.name, f"not run. {error}")
                continue
            print(f"  {language.name}")
            sizes = [{}, TENFOLD[language.name]] if language.name in TENFOLD else [{}]
            times = [measure(client, panel, options, seeds) for options in sizes]
            for page in times[0]:
                row(f"  {page}", ", ".join(f"{statistics.median(each[page]) / baseline:.1f}" for each in times))


def seconds(send, *request, **more):
    began = time.process_time()
    response = send(*request, **more)
    assert response.status_code < 400, (request, response.status_code)
    response.getvalue()
    return time.process_time() - began


def measure(client, panel, options, seeds):
    """The seeds take turns as a sample in the form, a passing case and a failing one."""
    from smithweb.campaigns.models import Campaign

    language, times = panel.language, defaultdict(list)
    settings = {"language": language.name, "preset": language.presets()[0].name}
    runners = (*panel.runners, replace(panel.runners[0], name="faulty"))
    campaign = Campaign.objects.create(**settings, version=language.version, options=options, runners=runners)
    form = {**settings, "source": "seeds", **{f"option_{name}": value for name, value in options.items()}}
    for sample, passing, failing in zip(seeds[::3], seeds[1::3], seeds[2::3], strict=True):
        times["the form's sample"].append(seconds(client.post, "/campaigns/new/preview/", form | {"seeds": sample}))
        for page, url in addresses(campaign, passing, failure(panel, failing, campaign.get_options())).items():
            times[page].append(seconds(client.get, url))
        launch = {**settings, "options": options, "seeds": str(sample)}
        times["API: launch"].append(seconds(client.post, "/api/campaigns", launch, content_type="application/json"))
    return times


def failure(panel, seed, options):
    """A real outcome, beside one that has lost its last line."""
    program = panel.language.generate(seed, options).stored()
    (right,) = panel.run(program)
    cut = Stream.whole(b"".join(right.last.stdout.kept.splitlines(keepends=True)[:-1]))
    wrong = replace(right, runner="faulty", steps=(*right.steps[:-1], replace(right.last, stdout=cut, status=1)))
    signature = judge(panel.language, program, (right, wrong))
    return engine.Case(seed, signature.kind.verdict, signature, program, (right, wrong), confirmed=True)


def addresses(campaign, seed, failing):
    """The finding's reproducer is the whole program, as when a reduction gets nowhere."""
    from smithweb.campaigns import store
    from smithweb.triage import backlog, filing
    from smithweb.triage.models import Finding

    passed, failed = store.add_cases(campaign, [engine.Case(seed), failing])
    reproducer = Reproducer(failing.program, failing.signature, failing.outcomes, 1, confirmed=True)
    backlog.take(failed)
    filing.file(failed, failing, [Cause(str(failed.pk), "a fault", failing.signature, "", failing, None, reproducer)])
    finding = Finding.objects.latest("pk").pk
    return {
        "the form": f"/campaigns/new/?language={campaign.language}",
        "a passing case": f"/cases/{passed.pk}/",
        "a failing case": f"/cases/{failed.pk}/",
        "its archive": f"/cases/{failed.pk}/download/",
        "its share page": f"/cases/{failed.pk}/share/",
        "a finding": f"/findings/{finding}/",
        "API: a finding": f"/api/findings/{finding}",
        "API: its report": f"/api/findings/{finding}/report",
    }
