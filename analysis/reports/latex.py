"""A table as LaTeX, for the `booktabs` package."""

import unicodedata

from analysis.reports.blocks import Table
from fuzzyweb.text import tidy

# pdfLaTeX knows accented letters, but no Greek and few signs.
GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    for letter in "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
}
SIGNS = {
    **{"≤": "leq", "≥": "geq", "≠": "neq", "≈": "approx", "±": "pm", "×": "times", "÷": "div", "·": "cdot"},
    **{"→": "rightarrow", "←": "leftarrow", "↑": "uparrow", "↓": "downarrow", "∞": "infty", "∈": "in"},
    **{"▲": "triangle", "▼": "bigtriangledown", "√": "surd", "∑": "Sigma", "∆": "Delta", "µ": "mu"},
}
ESCAPES = str.maketrans(
    {letter: f"$\\{name.capitalize() if letter.isupper() else name}$" for letter, name in GREEK.items()}
    | {sign: f"$\\{name}$" for sign, name in SIGNS.items()}
    | {digit: f"$_{number}$" for number, digit in enumerate("₀₁₂₃₄₅₆₇₈₉")}
    | {digit: f"$^{number}$" for number, digit in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")}
    | {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # After a line's end, these would be read as its options.
        "[": "{[}",
        "*": "{*}",
        "−": "$-$",
    }
)


def render_table(table: Table) -> str:
    alignment = "".join("r" if column.format else "l" for column in table.columns)
    header, *rows = (" & ".join(map(_escaped, row)) + r" \\" for row in [table.header, *table.shown()])
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_escaped(table.title)}}}",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return tidy(text).translate(ESCAPES)
