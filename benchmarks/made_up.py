"""Random models, so that some figures come from inputs that nothing was tuned to."""

import numpy as np

import bn_core as bn


def network(size: int, seed: int) -> bn.Network:
    """Give each node up to three parents among the eight before it."""
    rng = np.random.default_rng(seed)
    counts, nodes = rng.integers(2, 4, size), []
    for i, count in enumerate(counts):
        parents = rng.permutation(range(max(i - 8, 0), i))[: rng.integers(1, 4)].tolist()
        table = rng.dirichlet([0.7] * count, counts[parents])
        nodes.append(bn.Node(f"N{i}", [f"s{k}" for k in range(count)], [f"N{p}" for p in parents], table))
    return bn.Network(nodes, f"Random {size}")


def dynamic(net: bn.Network, steps: int) -> bn.Network:
    """Let the first three nodes keep their state from one step to the next four times in five."""
    lasting = [
        node.replace(past=[node.name], later=0.8 * np.eye(len(node.states)) + 0.2 * net.cells(node.name)[..., None, :])
        for node in net.nodes[:3]
    ]
    return net.with_nodes(*lasting).replace(steps=steps)


def diagram(net: bn.Network, seed: int) -> bn.Network:
    """Add three decisions in a row. Each sees one node, and its worth hangs on the next."""
    rng, names, nodes = np.random.default_rng(seed), list(net), list(net.nodes)
    for i in range(3):
        seen, next_one = names[(at := (i + 1) * len(net) // 4) : at + 2]
        worth = rng.integers(0, 100, (len(net[next_one].states), 2))
        nodes += (
            bn.Node(f"D{i}", ["yes", "no"], [seen, *[f"D{i - 1}"][:i]], kind="decision"),
            bn.Node(f"U{i}", [], [next_one, f"D{i}"], worth, kind="utility"),
        )
    return bn.Network(nodes, net.name)
