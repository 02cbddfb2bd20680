from analysis.kinds.ranking.report.finding import Result
from analysis.models import Run
from analysis.reports import sources
from analysis.reports.blocks import Method
from elicitation.ahp.robustness import DRAWS
from elicitation.models import Study
from fuzzyweb.text import counted

METHODS = {
    "lambda-max": "the Lambda-Max method (Csutora & Buckley 2001)",
    "geometric-mean": "the fuzzy geometric mean (Buckley 1985)",
    "llsm": "fuzzy logarithmic least squares (van Laarhoven & Pedrycz 1983)",
    "extent": "extent analysis (Chang 1996)",
}
AGGREGATIONS = {
    "weights": "The panel’s weights are the mean of the experts’ fuzzy weights",
    "judgements": "The panel’s weights come from the geometric mean of each judgement",
}


def method(run: Run, result: Result) -> Method:
    params, experts = run.params, result["rounds"][-1]["experts"]
    others = [name for key, name in METHODS.items() if key != params["method"]]
    sentences = [
        f"A panel of {counted(experts, 'expert')} compared {len(result['hierarchy'])} criteria in pairs, and "
        "each answer was taken as a triangular fuzzy number.",
        f"Weights were derived by {METHODS[params['method']]}, with any missing pairs solved as by "
        "Harker (1987).",
        f"{AGGREGATIONS[params['aggregation']]}, by each expert’s weight and over those who answered "
        "each group, and are ranked by their normalised centroids.",
        f"Alternatives were scored in {params['mode']} mode." * bool(result["alternatives"]),
        "Consistency ratios use the middle values and the random indices of "
        f"{Study.RandomIndex(params['random_index']).label}.",
        f"Intervals and chances come from {DRAWS:,} draws of each group’s log weights from a t distribution. "
        "Its spread is the jackknife’s over the experts, moderated towards that of all the weights. One "
        "item is called clearly above another if it is so in 95% of the draws, with no correction for the "
        "number of comparisons." * (experts > 1),
        "Kendall’s W and Goepel’s (2013) S* were tested by shuffling each expert’s criteria within "
        "their groups." * (experts > 1),
        f"The ranking was repeated by {', '.join(others[:-1])} and {others[-1]}.",
    ]
    cited = [sources.BUCKLEY, sources.CHANG, sources.CSUTORA_BUCKLEY, *[sources.GOEPEL] * (experts > 1)]
    cited += [sources.HARKER, sources.SAATY[params["random_index"]], sources.VAN_LAARHOVEN]
    return Method(" ".join(filter(None, sentences)), params, cited)
