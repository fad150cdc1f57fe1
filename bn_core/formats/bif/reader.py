"""From the blocks of a BIF file to a network."""

from collections.abc import Container
from functools import partial

from bn_core.document import Document
from bn_core.formats.assembly import assemble, check_defined
from bn_core.formats.bif.blocks import Probability, split_blocks
from bn_core.formats.bif.entries import Seen, has_numbers, read_entries, read_table
from bn_core.formats.declarations import Definition
from bn_core.formats.scanner import QUOTE_ESCAPES, Scanner, Syntax

SYNTAX = Syntax(("//", "/*"), QUOTE_ESCAPES)
OPENING = SYNTAX.opening(r"(?:network|variable|probability)\b(?!\s*+(?:->|<-|\[))")


def parse(text: str) -> Document:
    """Return the network in a BIF text, or raise a `FormatError` that gives the line and the cause."""
    scanner = Scanner(text, SYNTAX)
    blocks = split_blocks(scanner)
    variables = list(blocks.variables.values())
    seen: Seen = {}
    definitions = [_definition(scanner, block, blocks.variables, seen) for block in blocks.probabilities]
    document = assemble(scanner.error, variables, definitions, blocks.name, blocks.properties)
    check_defined(scanner, variables, definitions, "probability block")
    return document


def _definition(scanner: Scanner, block: Probability, declared: Container[str], seen: Seen) -> Definition:
    members = []
    for side in block.heading.split("|", 1):
        whole = scanner.literal(side)  # a lone name may hold spaces
        members += [whole] if whole in declared and side.count('"') <= 2 else scanner.names(side)
    if not members or block.heading.lstrip().startswith("|"):
        raise scanner.error("A probability block names no variable.", block.offset)
    child, *parents = members
    if "|" in block.heading and scanner.literal(block.heading.partition("|")[0]) != child:
        raise scanner.error("A probability block must have just one variable before the bar.", block.offset)
    if has_numbers(scanner, block):
        return Definition(block.offset, child, parents, partial(read_table, scanner, block, seen))
    # A block with no numbers is still read, for its faults.
    return Definition(block.offset, child, parents, partial(read_entries, scanner, block), compact=True)
