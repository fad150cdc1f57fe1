"""Which chance node it would be worth most to know."""

from collections.abc import Mapping
from typing import NamedTuple

from bn_core.data.progress import Progress, unwatched
from bn_core.decisions.solving import Plan
from bn_core.decisions.values import Information, value_of_information
from bn_core.errors import ModelError, TooLarge


class Ranking(NamedTuple):
    values: Mapping[str, Information]  # the most valuable first
    late: tuple[str, ...]  # known only when no decision is left
    large: tuple[str, ...]  # with which the diagram is too large to solve


def rank_information(plan: Plan, progress: Progress = unwatched) -> Ranking:
    """Value perfect information on each chance node that is not known yet. Each costs one solving of the diagram.

    >>> import bn_core as bn
    >>> list(rank_information(bn.solve(bn.example("oil_wildcatter"))).values)
    ['Oil', 'Result']
    """
    net, settled = plan.problem.net, plan.problem.settled
    unknown = [node.name for node in net.nodes if node.kind == "chance" and node.name not in settled]
    values, late, large = {}, [], []
    for done, name in enumerate(unknown):
        progress(done / len(unknown))
        try:
            values[name] = value_of_information(plan, name)
        except ModelError:
            late.append(name)
        except TooLarge:
            large.append(name)
    return Ranking(dict(sorted(values.items(), key=lambda pair: -pair[1].value)), tuple(late), tuple(large))
