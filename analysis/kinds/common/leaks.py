"""The columns that would let a model see the answer: finding them before a run, and telling of them."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from typing import Literal

import pandas as pd

from analysis.kinds.common.frames import Data
from analysis.methods.classifiers import leakage
from analysis.methods.common.cases import Cases
from analysis.models import Run
from analysis.reports.blocks import Finding
from analysis.services.columns import is_feature
from fuzzyweb.text import quoted, share_text

MOST_ENDINGS = 3  # of an outcome that ends a follow-up, such as alive, transplanted and dead
RECURRING = 0.98  # values for each row. With more, a name that comes twice is a slip or a namesake.
SCREENED_CELLS = 1_000_000
FEWEST_SCREENED = 2_000  # rows
ADVICE = (
    "If it is known only once the outcome is, leave it out: what follows then says nothing of new cases. "
    "If it is known beforehand, mark it so."
)


@dataclass(frozen=True)
class Suspect:
    column: str
    kind: Literal["identifier", "follow-up", "giveaway"]
    accuracy: float | None = None  # of a giveaway, by itself

    @property
    def withheld(self) -> bool:
        """A giveaway stays unless the analyst says otherwise, since it may be the true cause."""
        return self.kind != "giveaway"

    def reason(self, target: str) -> str:
        match self.kind:
            case "identifier":
                return f"“{self.column}” looks like an identifier."
            case "follow-up":
                return f"“{self.column}” looks like the follow-up time, which ends when {target} is known."
        share = share_text(self.accuracy or 0)
        return f"“{self.column}” gives {target} away: alone, it decides {share} of the rows rightly."


def suspects_of(run: Run) -> list[Suspect]:
    return [Suspect(**each) for each in run.inputs.get("suspects", ())]


def note_suspects(run: Run, suspects: list[Suspect]) -> None:
    run.inputs["suspects"] = list(map(asdict, suspects))


def screen(run: Run, target: pd.Series, names: list[str]) -> list[Suspect]:
    """Of these features, on the first rows of each class. Those keep each person's rows together."""
    if not (names := [name for name in names if name not in run.params["known_beforehand"]]):
        return []
    most = max(FEWEST_SCREENED, SCREENED_CELLS // len(names))
    target = target[target.groupby(target, observed=True).cumcount() < most // target.nunique()]
    data, y = Data(run), target.cat.codes.to_numpy().astype(int)
    frame = data.plain(data.frame(names).loc[target.index])
    found = [Suspect(name, "identifier") for name in names if leakage.is_identifier(frame[name], y)]
    if not run.inputs["target"]["cuts"] and target.nunique() <= MOST_ENDINGS:
        found += [Suspect(name, "follow-up") for name in names if leakage.is_follow_up(frame[name])]
    if (rest := frame.drop(columns=[each.column for each in found])).shape[1]:
        giveaways = leakage.giveaways(Cases.of(rest, target))
        found += [Suspect(name, "giveaway", accuracy) for name, accuracy in giveaways.items()]
    return found


def repeated_people(run: Run, suspects: list[Suspect]) -> str | None:
    """An identifier whose values repeat, whether or not it was ever a feature."""
    assert run.dataset
    flagged = {each.column for each in suspects if each.kind == "identifier"}
    repeating = [
        column
        for column in run.dataset.columns
        if leakage.FEWEST_PEOPLE <= column["distinct"] < RECURRING * (run.dataset.rows - column["missing"])
        and column["name"] not in (run.params["target"], run.params["time"])
        and (
            column["name"] in flagged
            or (
                not is_feature(column)
                and ("identifier" in column["reason"] or leakage.names_people(column["name"]))
            )
        )
    ]
    repeating.sort(key=lambda column: (not leakage.names_people(column["name"]), column["distinct"]))
    return repeating[0]["name"] if repeating else None


def precautions(run: Run) -> Iterator[str]:
    """What was done without being asked, for a finding to begin with."""
    if times := [each.column for each in suspects_of(run) if each.kind == "follow-up"]:
        advice = "" if run.params["time"] else " Choose it as the follow-up time to learn from it properly."
        yield f"{quoted(times)} was left out, as it looks like the follow-up time.{advice}"
    if (group := run.inputs.get("group")) and not run.params["group"]:
        yield f"The same “{group}” recurs, so the rows of each were held out together."


def led_by_giveaways(run: Run, finding: Finding, honest: Sequence[str] = ()) -> Finding:
    """Whatever was found comes second to a column that holds the answer."""
    target = run.params["target"]
    if not (reasons := [each.reason(target) for each in suspects_of(run) if each.kind == "giveaway"]):
        return finding
    details = [*reasons[1:3], *honest, ADVICE, finding.headline, *finding.details]
    return Finding(reasons[0], details, weak=True)
