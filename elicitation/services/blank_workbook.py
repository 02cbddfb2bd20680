"""A workbook for an expert who will not use a link: the study's pairs, each with a drop-down list."""

import io

from django.http import HttpResponse
from django.utils import translation
from django.utils.translation import gettext as _
from xlsxwriter.utility import xl_range_abs

from elicitation.asking import wording
from elicitation.asking.questionnaire import Questionnaire
from elicitation.design.hierarchy import Pair
from elicitation.design.scales import Scale
from elicitation.importers.long import blank_workbooks_headers
from elicitation.models import Response, Study
from fuzzyweb.errors import Refusal
from fuzzyweb.web.downloads import add_sheet, download, new_workbook

HEADER_ROW = 5
CHOICES = "Choices"  # a hidden sheet, since a list within a cell holds only 255 characters


def blank_workbook(study: Study) -> HttpResponse:
    paper = Questionnaire.of(study, Response(expert_id=study.pk, round=study.round))
    pairs = [pair for section in paper.sections.values() for pair in section.route]
    if not pairs:
        raise Refusal("The study has nothing to compare yet. Add criteria first.")
    content = io.BytesIO()
    with translation.override(study.language), new_workbook(content) as book:
        title, bold = (book.add_format({"bold": True, "font_size": size}) for size in (14, 11))
        to_fill = book.add_format({"bg_color": "#E3F2F0", "border": 1, "border_color": "#DFE3E4"})
        sheet, choices = add_sheet(book, _("Your answer")), add_sheet(book, CHOICES)
        choices.hide()
        sheet.set_column(0, 2, 26)
        sheet.set_column(3, 3, 40)
        sheet.write(0, 0, study.goal or study.name, title)
        sheet.write(1, 0, _("For each pair, choose from the list which matters more, and how strongly."))
        sheet.write(3, 0, _("Your name") + ":", bold)
        sheet.write_blank(3, 1, None, to_fill)
        sheet.write_row(HEADER_ROW, 0, list(blank_workbooks_headers().values()), bold)
        sheet.freeze_panes(HEADER_ROW + 1, 0)
        for at, pair in enumerate(pairs):
            row, answers = HEADER_ROW + 1 + at, _answers(pair, study.labels)
            sheet.write_row(
                row, 0, [pair.group.under.name if pair.group.under else None, pair.a.name, pair.b.name]
            )
            sheet.write_blank(row, 3, None, to_fill)
            choices.write_row(at, 0, answers)
            described = "\n".join(
                f"{item}: {item.description}" for item in (pair.a, pair.b) if item.description
            )
            source = f"={CHOICES}!{xl_range_abs(at, 0, at, len(answers) - 1)}"
            sheet.data_validation(
                row, 3, row, 3, {"validate": "list", "source": source, "input_message": described[:255]}
            )
    return download(content.getvalue(), f"{study.name} to fill in", "xlsx")


def _answers(pair: Pair, scale: Scale) -> list[str]:
    """From the first item's strongest to the second's."""
    return [
        f"{pair.a if step > 0 else pair.b}: {wording.strength(answer)}" if step else wording.strength(answer)
        for step, answer in scale.steps.items()
    ]
