"""Joint distributions of a few nodes, without the beliefs of all the others."""

from collections.abc import Callable, Mapping, Sequence

from bn_core.distributions import Array
from bn_core.engine.marginals import marginals
from bn_core.engine.workspace import Weights
from bn_core.inference import ancestral_nodes, bind_nodes, check_cells
from bn_core.network import Network
from bn_core.states import sizes

Groups = Sequence[Sequence[str]]


def joints(net: Network, groups: Groups, findings: Mapping[str, Weights] | None = None) -> list[Array]:
    """Return the distribution of each group, with an axis a node, in one run. Only their ancestors need tables."""
    return joints_given(net, groups, list(findings or {}))(*(findings or {}).values())


def joints_given(net: Network, groups: Groups, observed: Sequence[str]) -> Callable[..., list[Array]]:
    """Return `joints` as a function of a finding on each of `observed`, with all that they share prepared once."""
    for shape in (shapes := [sizes(net, group) for group in groups]):
        check_cells(shape)
    probes = [*groups, *([name] for name in observed)]
    model = bind_nodes(ancestral_nodes(net, [name for probe in probes for name in probe]), {}, probes)

    def given(*findings: Weights) -> list[Array]:
        cells, _ = marginals(model, dict(enumerate(findings, len(groups))))
        return [cells[span].reshape(shape) for span, shape in zip(model.spans, shapes, strict=False)]

    return given
