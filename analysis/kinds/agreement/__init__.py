"""Were the experts right? A ranking, tested against a dataset."""

from analysis.kinds.agreement.compute import compute
from analysis.kinds.agreement.params import AgreementParams, freeze
from analysis.kinds.agreement.report import report
from analysis.kinds.kind import Kind

AGREEMENT = Kind(
    question="Test the panel against the data",
    summary="See whether the data favour the experts’ criteria, and whether keeping their best helps.",
    params=AgreementParams,
    freeze=freeze,
    compute=compute,
    report=report,
    links={"brief-experts": "Show it to the experts"},
)
