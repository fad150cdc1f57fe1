"""Time to read and to write a file, side by side with pyAgrum, and how time and memory grow with the file.

python -m benchmarks.reading [.bif .net ...]
"""

import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pyagrum

import bn_core as bn
from benchmarks import repository
from bn_core.document import Document
from bn_core.formats import dump

NETWORKS = ["alarm", "munin", "diabetes", "pathfinder"]
SUFFIXES = [".bif", ".bifxml", ".net", ".xdsl", ".uai", ".dne"]
ROUNDS = 7


def repeated(net: bn.Network, times: int) -> bn.Network:
    """Return several copies of a network as one. Each has its cells shifted, since repeated tables are read faster."""
    return bn.Network(
        node.replace(
            name=f"c{copy}_{node.name}",
            parents=[f"c{copy}_{parent}" for parent in node.parents],
            table=np.roll(net.cells(node.name), copy, axis=tuple(range(len(node.parents) + 1))),
        )
        for copy in range(times)
        for node in net.nodes
    )


def best_times(*jobs: Callable[[], object], rounds: int = ROUNDS) -> list[float]:
    """Run the jobs in turn, so that a busy machine slows them alike, and return each one's least processor time."""

    def seconds(job: Callable[[], object]) -> float:
        began = time.process_time()
        job()
        return time.process_time() - began

    return [min(times) for times in zip(*([seconds(job) for job in jobs] for _ in range(rounds)), strict=True)]


def peak_bytes(path: Path) -> int:
    tracemalloc.start()
    bn.read(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def speed(net: bn.Network, suffix: str, folder: Path) -> str:
    """Time both programs on the file that pyAgrum writes, so that its layout does not favour us."""
    if suffix == ".dne":
        return " | ".join("–" * 6)
    source, path = folder / "source.bif", folder / f"theirs{suffix}"
    source.write_bytes(dump(Document(net), ".bif").data)
    they_write = partial(pyagrum.saveBN, pyagrum.loadBN(str(source)), str(path), allowModificationWhenSaving=True)
    with warnings.catch_warnings(action="ignore"):  # of what the format leaves out
        our_writing, their_writing = best_times(lambda: bn.write(net, folder / f"ours{suffix}"), they_write, rounds=3)
    ours, theirs = best_times(lambda: bn.read(path), lambda: pyagrum.loadBN(str(path)))
    return (
        f"{path.stat().st_size / 1e6:.2f} | {ours * 1000:.1f} | {theirs * 1000:.1f} | {theirs / ours:.1f}× | "
        f"{our_writing * 1000:.1f} | {their_writing / our_writing:.1f}×"
    )


def growth(net: bn.Network, suffix: str, folder: Path) -> str:
    single, tenfold = folder / f"single{suffix}", folder / f"tenfold{suffix}"
    single.write_bytes(dump(Document(repeated(net, 1)), suffix).data)
    tenfold.write_bytes(dump(Document(repeated(net, 10)), suffix).data)
    # Ten reads against one, since a single short read can fall between two garbage collections.
    ten_reads, one_read = best_times(lambda: [bn.read(single) for _ in range(10)], lambda: bn.read(tenfold), rounds=3)
    return f"{10 * one_read / ten_reads:.1f}× | {peak_bytes(tenfold) / peak_bytes(single):.1f}×"


def main() -> None:
    print(
        f"| Format | Network | File, MB | Beliefboard, ms | pyAgrum {pyagrum.__version__}, ms | Speed-up "
        "| Writing, ms | Speed-up | Time for 10× the file | Memory for 10× the file |"
    )
    print("|---" * 2 + "|--:" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for suffix in sys.argv[1:] or SUFFIXES:
            for name in NETWORKS:
                figures = (measure(repository.load(name), suffix, Path(folder)) for measure in (speed, growth))
                print(f"| `{suffix}` | {name} | {' | '.join(figures)} |", flush=True)


if __name__ == "__main__":
    main()
