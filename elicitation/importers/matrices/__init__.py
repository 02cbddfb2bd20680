"""Comparison matrices, among whatever else a workbook holds.

grid        a sheet's cells, and what each is worth as a judgement
finding     the blocks of cells that are matrices, or rows of ticked boxes
working     which of those only repeat or pool the others
naming      what each block compares
placing     under which criterion
owners      whose answers each holds
"""

from elicitation.importers.matrices import finding, naming, owners, placing, working
from elicitation.importers.matrices.block import Block
from elicitation.importers.reading import File, Reading, Source, Statement, refuse
from fuzzyweb.errors import Refusal
from fuzzyweb.text import quoted

__all__ = ["Block", "read"]


def read(reading: Reading, source: Source) -> dict[File, set[str]]:
    """Returns, for each file that has matrices, the sheets that they are on."""
    reading.blocks = blocks = finding.blocks_in(reading.files, source)
    if not blocks:
        return {}
    reading.layout = "matrices"
    owners.carry_titles_down(blocks)
    naming.name_items(reading, source)
    working.set_aside(reading, source)
    naming.part_criteria_from_options(reading, source)
    placing.place(reading, source)
    owners.name_experts(reading, source)
    placing.keep_names_apart(reading, source)
    used = [block for block in blocks if block.is_used]
    if not (used or reading.open_questions):
        first = blocks[0]
        raise Refusal(f"No matrix holds judgements. The one at {first.key} is {first.ignored_as}.", "file")
    for block in used:
        if block.fault:
            raise refuse(*block.fault)
        reading.statements += _statements(block, source)
    if beside := dict.fromkeys(block.beside for block in used if block.beside):
        reading.notices.append(f"Columns beside a matrix that were not read: {quoted(beside)}.")
    return {
        file: names for file in reading.files if (names := {b.sheet.name for b in blocks if b.file is file})
    }


def _statements(block: Block, source: Source) -> list[Statement]:
    found = []
    for (i, j), cell in block.judged_cells():
        answer = source.answer(cell.text, cell.place)
        if answer and i != j:
            found.append(
                Statement(block.expert, block.names[i], block.names[j], block.under, answer, cell.place)
            )
        elif answer and answer.side:
            raise refuse(cell.place, f"“{block.names[i]}” is compared with itself, so must be 1")
    return found
