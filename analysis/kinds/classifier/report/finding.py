"""A classifier's first sentences: how well it ranks unseen rows, and what must be known to believe that."""

from collections.abc import Iterator
from typing import Any

from analysis.kinds.classifier.threshold import chosen_cutoff
from analysis.kinds.common.leaks import led_by_giveaways, precautions, suspects_of
from analysis.kinds.kind import SMALLEST_GROUP
from analysis.methods.classifiers.comparison import CHANCE
from analysis.models import Run
from analysis.reports.blocks import Finding
from fuzzyweb.text import counted, quoted, share_text

Result = dict[str, Any]

READABLE = 50  # rules


def finding(run: Run, result: Result) -> Finding:
    tested, target = result["evaluation"], result["target"]["name"]
    model, plural = _subject(run.params["method"], len(result["rules"]))
    if "auc" not in tested:
        return _by_accuracy(model, plural, target, tested)
    key, measure = measure_of(tested)
    figure = f"{'an' if key == 'auc' else 'a'} {measure} of {tested[key]:.2f}"
    better = tested[f"{key}_p"] < CHANCE / 2 and tested["brier_skill"] > 0
    if better:
        headline = f"{model} predict{'' if plural else 's'} {target} with {figure} on unseen rows."
    else:
        headline = f"{model} {'do' if plural else 'does'} not predict {target} clearly better than guessing."
    if times := [each.column for each in suspects_of(run) if each.kind == "follow-up"]:
        headline = f"Without {quoted(times)}, {headline[0].lower()}{headline[1:]}"
    (low, high), reference = tested[f"{key}_interval"], tested["reference"][key]
    pairs = "have the event at different times" if key == "concordance" else f"differ in {target}"
    details = [
        *precautions(run),
        f"Given two rows that {pairs}, it orders them rightly {tested[key]:.0%} of the time "
        f"(95% interval: {low:.1%} to {high:.1%}).",
        f"{reference_name(tested)} on every column reaches {reference:.0%}, and guessing 50%.",
        *(_in_use(run, result) if better else ()),
    ]
    honest = [
        f"Without it, the {measure} is {own[key]:.2f} and the accuracy {share_text(own['accuracy'])}."
        for own in filter(None, [tested["without_giveaways"]])
    ]
    return led_by_giveaways(run, Finding(headline, details, weak=not better), honest)


def measure_of(tested: Result) -> tuple[str, str]:
    """The key and the name of the figure that a model is judged by."""
    return ("concordance", "concordance") if "concordance" in tested else ("auc", "AUC")


def reference_name(tested: Result) -> str:
    return "Cox regression" if "concordance" in tested else "Logistic regression"


def event_in_words(run: Run) -> str:
    """Such as “died = yes”, or “died = yes by years = 5”."""
    target = run.inputs["target"]
    by = f" by {run.params['time']} = {target['horizon']:,.12g}" if target["horizon"] is not None else ""
    return f"{target['name']} = {target['event']}{by}"


def _subject(method: str, count: int) -> tuple[str, bool]:
    """What the model is called, and whether that is a plural."""
    match method:
        case "tree":
            return f"A tree of {counted(count, 'leaf', 'leaves')}", False
        case "membership":
            return "The membership functions", True
        case _ if not count:
            return "The model has no rule, and", False
        case "minmax":
            return counted(count, "box", "boxes"), count > 1
    return counted(count, "rule"), count > 1


def _in_use(run: Run, result: Result) -> Iterator[str]:
    tested, rules = result["evaluation"], result["rules"]
    if cutoff := chosen_cutoff(run):
        yield (
            f"Flagging a risk of {100 * cutoff.risk:g}% or more finds {share_text(cutoff.sensitivity)} of "
            f"the rows with {event_in_words(run)}, and clears {share_text(cutoff.specificity)} of the others."
        )
    else:
        accuracy, baseline = share_text(tested["accuracy"]), share_text(tested["baseline"])
        yield f"It is right for {accuracy} of unseen rows, and naming the largest class for {baseline}."
    yield f"Its probabilities are off by {100 * tested['calibration_error']:.1f} points on average."
    if run.params["method"] == "fuzzy-rules" and rules and rules[0]["rows"] >= SMALLEST_GROUP:
        yield f"The rule that matters most: {rules[0]['text']}."
    if len(rules) > READABLE and run.params["method"] in ("rules", "dominance"):
        yield "So many rules mostly record exceptions: raise “Least support” to keep the general ones."


def _by_accuracy(model: str, plural: bool, target: str, tested: Result) -> Finding:
    """For a run that stored no probabilities."""
    accuracy, baseline = share_text(tested["accuracy"]), share_text(tested["baseline"])
    return Finding(
        f"{model} decide{'' if plural else 's'} {target} rightly for {accuracy} of unseen rows.",
        [
            f"Always naming the largest class gives {baseline}.",
            "Run it again to get its AUC and calibrated risks.",
        ],
        weak=tested["accuracy"] <= tested["baseline"] or tested["p"] >= CHANCE,
    )
