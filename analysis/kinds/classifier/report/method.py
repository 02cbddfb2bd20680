"""A classifier's methods paragraph."""

from collections.abc import Callable
from typing import Any

from analysis.kinds.classifier.params import ClassifierParams
from analysis.kinds.classifier.report.finding import event_in_words
from analysis.kinds.common.feature_report import data_sentence
from analysis.kinds.common.folds import folds_sentence
from analysis.kinds.common.intervals import HOW
from analysis.kinds.common.memberships import FITTING, FITTING_SOURCES
from analysis.models import Run
from analysis.reports import sources
from analysis.reports.blocks import Method
from fuzzyweb.text import listed

Entry = dict[str, Any]
Account = tuple[str, list[str]]  # sentences, and what they cite


def method(run: Run, result: Entry) -> Method:
    text, cited = ACCOUNTS[run.params["method"]](run.params, result)
    if (
        run.params["method"] not in ("rules", "membership")
        and len({f["weight"] for f in result["features"]}) > 1
    ):
        text += " The weights only chose the columns: this method has no other use for them."
    tested = folds_sentence(run, len(result["evaluation"]["folds"]))
    judging, more = _judging(run, result["evaluation"])
    paragraph = f"{data_sentence(run, used=result['rows'])} {text} {tested} {judging}"
    return Method(paragraph, ClassifierParams.in_use(run.params), [*cited, *more, sources.NADEAU_BENGIO])


def _judging(run: Run, tested: Entry) -> Account:
    text, cited = [], []
    if run.params["method"] != "fuzzy-rules" and run.params.get("calibrate"):
        text.append("The model’s scores became probabilities by a logistic fit on inner folds.")
    if "concordance" in tested:
        if run.params["method"] != "fuzzy-rules":
            text.append("For learning, a row lost before the horizon had its outcome drawn by its Cox risk.")
        text.append(
            "The concordance is Harrell’s, and the risk groups are thirds by held-out risk. The other "
            f"figures are for {event_in_words(run)}, with rows weighted by their inverse chance of being "
            "followed so long."
        )
        cited += [sources.COX, sources.GRAF, sources.KAPLAN_MEIER]
    if "auc" in tested:
        text.append("The AUC’s interval is DeLong’s.")
        cited.append(sources.DELONG)
    text.append("The accuracy’s interval is Wilson’s, and its p is from Nadeau and Bengio’s paired t-test.")
    return " ".join(text), cited


def _fuzzy_rules(params: Entry, result: Entry) -> Account:
    model = "Cox’s model of the hazard" if params["time"] else "a logistic model"
    text = (
        f"Each rule is a term of {model}. A condition is a category, a missing cell, one of the column’s "
        "own fuzzy terms, or a ramp between two of its quantiles. Rules of one or two conditions were "
        "added one at a time, for as long as each lowered the deviance by more than a charge that grows "
        "with the number of candidates. Each weight was then shrunk as far as it was in doubt."
    )
    return text, []


def _rules(params: Entry, result: Entry) -> Account:
    cutting, cut = params["discretisation"] or "mdl", bool(result["intervals"])
    text, cited = (
        [HOW[cutting]] * cut,
        [sources.PAWLAK, *[sources.FAYYAD_IRANI] * (cut and cutting == "mdl")],
    )
    if result["reduct"]:
        text.append(f"Only the greedy reduct {listed(result['reduct'], 30)} was kept.")
    if result.get("pruned"):
        text.append(
            "For each class from the rarest, rules were grown until certain, and cut back to the conditions "
            "that tell more than it takes to state them. The first rule that matches decides."
        )
        return " ".join(text), cited
    if params["induction"] == "lem2":
        text.append("Rules were induced from the classes’ approximations by LEM2.")
        cited.append(sources.GRZYMALA_BUSSE)
    else:
        some = "one minimal rule for each row" if result["one_a_row"] else "every minimal rule"
        text.append(f"Value reduction gave {some} of the classes’ approximations.")
    text.append(
        "Conflicts are settled as by Liu and Zhai (2013), by the dependency of the columns that the "
        "rules do not share; then by those columns’ weights; then by certainty × support."
    )
    return " ".join(text), [*cited, sources.LIU_ZHAI]


def _dominance(params: Entry, result: Entry) -> Account:
    text = (
        f"The classes are {' < '.join(result['target']['classes'])}, and less is better in "
        f"{listed(result['costs'], 30) or 'no column'}. Rules for “at least” and “at most” each "
        "class were induced by DOMLEM. Those that match set a floor and a ceiling on the class."
    )
    return text, [sources.GRECO]


def _tree(params: Entry, result: Entry) -> Account:
    text = (
        "A tree was grown by gain ratio, as in C4.5, with a row that lacks a cell shared among the "
        "branches. It was pruned by pessimistic estimates of error, and then by cost and complexity "
        "within one standard error."
    )
    soft = " Its thresholds were then softened, as in See5." * (params["thresholds"] == "soft")
    return text + soft, [sources.QUINLAN]


def _membership(params: Entry, result: Entry) -> Account:
    text = (
        f"{FITTING[params['shape']]} A category’s membership is its frequency in the class, over that "
        f"of the commonest. A row’s score for a class is the {params['combine']} over the columns."
    )
    return text, FITTING_SOURCES[params["shape"]]


def _minmax(params: Entry, result: Entry) -> Account:
    text = (
        "Boxes were grown over each class’s rows, in the table’s order, and contracted where classes "
        "overlap. For a column of categories a box holds a set. A row takes the class of the box in "
        "which its membership is greatest."
    )
    return text, [sources.SIMPSON]


ACCOUNTS: dict[str, Callable[[Entry, Entry], Account]] = {
    "fuzzy-rules": _fuzzy_rules,
    "rules": _rules,
    "dominance": _dominance,
    "tree": _tree,
    "membership": _membership,
    "minmax": _minmax,
}
