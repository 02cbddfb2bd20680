"""A model of an outcome that explains its decisions, and how well it does on unseen rows."""

from analysis.kinds.classifier.compute import compute
from analysis.kinds.classifier.decide import predict
from analysis.kinds.classifier.params import ClassifierParams, freeze
from analysis.kinds.classifier.report import report
from analysis.kinds.classifier.rules import listing_of
from analysis.kinds.kind import Kind

CLASSIFIER = Kind(
    question="Explain an outcome",
    summary="Learn a few rules with their risks, see how they do on unseen rows, and decide new cases.",
    params=ClassifierParams,
    freeze=freeze,
    compute=compute,
    report=report,
    predict=predict,
    rules=listing_of,
    links={"predict": "Decide new cases"},
)
