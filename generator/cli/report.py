"""What `drive` says at its end: a summary, JSON, JUnit XML and the exit code."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent, shorten
from xml.etree import ElementTree

from generator.cli.screen import visible
from generator.drive.case import Key
from generator.drive.findings import Finding, Findings
from generator.drive.replay import Replayed
from generator.drive.tally import Tally
from generator.judge.baseline import Standing, standing
from generator.judge.signature import Verdict

DIVERGED, UNCOMPARED = 1, 3
_SHOWN_LINES = 12


@dataclass
class Report:
    language: str
    findings: Findings
    baseline: str = ""
    tally: Tally = field(default_factory=Tally)
    replayed: list[Replayed] = field(default_factory=list)
    seconds: float = 0.0
    finished: bool = False

    def standing(self, finding: Finding) -> Standing | None:
        """What the replay said of this finding, where there was one: only a record can tell a fix from a regression."""
        if not self.baseline:
            return None
        record = self._record_of(finding)
        return (record and record.standing) or standing(finding.signature, self.baseline)

    def _record_of(self, finding: Finding) -> Replayed | None:
        # A key holds the runners' names, which need not be those of the run that saved the record.
        return next(
            (each for each in self.replayed if finding.key == each.signature or finding.text == each.text), None
        )

    def has_replayed(self, key: Key) -> bool:
        return isinstance(key, str) and any(each.reproducer.resolve() == Path(key).resolve() for each in self.replayed)

    def _fails(self, finding: Finding) -> bool:
        return self.standing(finding) is Standing.REGRESSED if self.baseline else finding.signature.kind.diverges

    def exit_code(self) -> int:
        if any(map(self._fails, self.findings)) or any(each.standing is Standing.REGRESSED for each in self.replayed):
            return DIVERGED
        uncompared = self.tally.aside or any(not finding.signature.kind.diverges for finding in self.findings)
        return UNCOMPARED if uncompared else 0

    def _against_baseline(self) -> dict[Standing, list[tuple[str, Path]]]:
        rows = {each.signature: (each.standing, each.title, each.reproducer) for each in self.replayed}
        rows |= {
            each.key: (self.standing(each), each.title, each.reproducer)
            for each in self.findings
            if not self._record_of(each)
        }
        return {which: [(title, path) for its, title, path in rows.values() if its is which] for which in Standing}

    def lines(self) -> Iterator[str]:
        if self.baseline:
            yield f"\nAgainst {self.baseline}, with {len(self.replayed)} saved reproducers replayed:"
            for which, rows in self._against_baseline().items():
                yield f"  {which.value}: {len(rows)}"
                yield from (f"    {title} ({path})" for title, path in rows)
        for number, finding in enumerate(self.findings, 1):
            yield f"\n{number}. {finding.title}" + (f" ({finding.note})" if finding.note else "")
            yield f"   {_seeds(list(finding.seeds))}\n   {finding.reproducer}"
            if finding.text and finding.text.count("\n") <= _SHOWN_LINES:
                yield indent(visible(finding.text.rstrip("\n")), "     ")
        if self.tally.known:
            yield "\nKnown divergences: " + ", ".join(f"{name} ({n:,})" for name, n in self.tally.known.most_common())
        total, speed = self.tally.total, self.tally.total / max(self.seconds, 1e-9)
        ending = "" if self.finished else " Stopped early."
        yield f"\n{total:,} checked in {self.seconds:.1f} s ({speed:,.1f}/s): {self.tally}.{ending}"

    def json(self) -> bytes:
        usage = self.tally.usage
        document = {
            "seeds": self.tally.total,
            **{verdict.value.lower(): self.tally.verdicts[verdict] for verdict in Verdict},
            "known": self.tally.excused,
            "aside": self.tally.aside,
            "seconds": round(self.seconds, 3),
            "finished": self.finished,
            "findings": [
                {
                    "title": finding.title,
                    "signature": finding.key,
                    "seeds": sorted(finding.seeds),
                    "reproducer": str(finding.reproducer),
                    "operation": finding.operation,
                    "verdict": finding.signature.kind.verdict.value,
                }
                for finding in self.findings
            ],
            "known_divergences": self.tally.known,
            "operations": {
                name: {"generated": count, "sampled": usage.sampled[name], "ran": usage.ran[name]}
                for name, count in sorted(usage.generated.items())
            },
        }
        if self.baseline:
            document["baseline"] = {
                which.name.lower(): [{"title": title, "reproducer": str(path)} for title, path in rows]
                for which, rows in self._against_baseline().items()
            }
        return json.dumps(document, indent=2).encode() + b"\n"

    def junit(self) -> bytes:
        """A test for each finding and saved reproducer, and one for the campaign as a whole."""
        suite = ElementTree.Element("testsuite", name=f"smith drive {self.language}", time=f"{self.seconds:.3f}")

        def test(name: str, result: str = "", body: str = "") -> None:
            name, body = (visible(text).translate({0xFFFE: None, 0xFFFF: None}) for text in (name, body))
            element = ElementTree.SubElement(suite, "testcase", classname=self.language, name=name)
            if result:
                ElementTree.SubElement(element, result, message=name).text = body

        results = {Standing.REGRESSED: "failure", Standing.BOTH: "skipped", Standing.FIXED: "", None: ""}
        for each in self.replayed:
            test(f"replay: {each.title}", results[each.standing], str(each.reproducer))
        for finding in self.findings:
            result = "failure" if self._fails(finding) else "skipped" if finding.signature.kind.diverges else "error"
            test(finding.title, result, f"{_seeds(list(finding.seeds))}\n{finding.reproducer}\n{finding.text}")
        test("campaign", "" if self.finished and not self.tally.aside else "error", str(self.tally))
        suite.set("tests", str(len(suite)))
        for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
            suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
        root = ElementTree.Element("testsuites")
        root.append(suite)
        ElementTree.indent(root)
        return bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def _seeds(keys: list[Key]) -> str:
    word = "seed" if isinstance(keys[0], int) else "file"
    listed = shorten(", ".join(map(str, sorted(keys)[:20])), 100, placeholder=" …")
    return f"{len(keys):,} {word}{'s' * (len(keys) > 1)}: {listed}"
