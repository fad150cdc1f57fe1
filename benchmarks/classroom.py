"""Thirty users on one server, each clicking once a second on a model of their own.

python -m benchmarks.classroom [--seconds 30] [--clicks 5000]
"""

import argparse
import asyncio
import itertools
import random
import time
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import networkx as nx
import numpy as np
import psutil

import bn_core as bn
from benchmarks.repository import clicks, load
from benchmarks.tab import Tab
from bn_core.boxes import boxed
from bn_core.layout import placed
from tests.browser.server import Server

USERS = 30
NETWORKS = "asia", "child", "insurance", "alarm", "alarm", "hailfinder", "hepar2"
PAGES = "model", "independence", "causality", "explain", "analysis"


@dataclass
class Student:
    tab: Tab
    net: bn.Network
    bars: Iterator[tuple[str, str]]

    async def click(self) -> float:
        """Return the milliseconds until the answer came, which must be that of this student's own model."""
        began = time.perf_counter()
        view = await self.tab.send("click_state", *next(self.bars))
        waited = 1000 * (time.perf_counter() - began)
        assert f">{self.net.name}<" in view["chrome"]["toolbar"]
        self.last = view
        return waited

    def check(self) -> None:
        beliefs = bn.infer(self.net, {} if self.last["aside"] else dict(self.last["evidence"])).arrays
        for node, (shown, *_) in zip(boxed(self.net), self.last["bars"], strict=True):
            np.testing.assert_allclose(shown, beliefs[node.name], atol=1e-5)


def own_model(net: bn.Network, seed: int) -> bn.Network:
    """Give `net` other numbers, and mark the ends of its longest path so that every page has a question."""
    rng, (x, *_, y) = np.random.default_rng(seed), nx.dag_longest_path(net.graph)
    nodes = (
        bn.Node(
            node.name,
            node.states,
            node.parents,
            0.9 * net.cells(node.name) + 0.1 * rng.dirichlet([1] * len(node.states)),
        )
        for node in net.nodes
    )
    own = bn.Network(nodes, f"Model {seed}", positions=net.positions)
    return own.with_nodes(own[x].replace(mark="exposure"), own[y].replace(mark="outcome"))


def bars_clicked(net: bn.Network, seed: int) -> Iterator[tuple[str, str]]:
    before: dict[str, str] = {}
    for round_ in itertools.count(1000 * seed):
        for evidence in [*clicks(net, round_), {}]:
            yield from before.items() ^ evidence.items()
            before = evidence


async def seat(port: int, net: bn.Network, page: str, seed: int) -> Student:
    own = own_model(net, seed)
    tab = await Tab(port).open(page, own)
    await tab.send("choose", "independence tool", "Z")
    return Student(tab, own, bars_clicked(own, seed))


async def lesson(students: list[Student], seconds: int) -> list[float]:
    """Click once a second. A click that is late because the last was slow counts from when it was due."""

    async def work(student: Student, start: float) -> list[float]:
        waits = []
        for due in start + np.arange(seconds):
            await asyncio.sleep(due - time.perf_counter())
            await student.click()
            waits.append(1000 * (time.perf_counter() - due))
        return waits

    rng, now = random.Random(1), time.perf_counter()
    waits = await asyncio.gather(*(work(student, now + rng.random()) for student in students))
    for student in students:
        student.check()
    return [wait for each in waits for wait in each]


async def learning(tab: Tab, net: bn.Network) -> None:
    """Simulate cases and learn a structure from them, for ever."""
    await tab.send("set_data_number", "data cases", "200000")
    for seed in itertools.count():
        await tab.send("set_data_number", "data seed", str(seed))
        await finished(tab, "choose", "data tab", "Simulate")
        await tab.send("use_simulated", list(net))
        await finished(tab, "choose", "data tab", "Structure")


async def finished(tab: Tab, *operation: str) -> None:
    await tab.send(*operation)
    while "data-poll" in tab.message["panel"]:
        await asyncio.sleep(0.25)
        await tab.send("refresh")
    assert "complaint" not in tab.message["panel"]


async def rebuilding(tab: Tab, net: bn.Network) -> None:
    """Lay a large network out and remove its nodes one by one, each of which needs a new plan."""
    for name in list(net)[::-1]:
        await tab.send("tidy")
        await tab.send("remove_node", name)


def megabytes(server: psutil.Process) -> float:
    return sum(process.memory_info().rss for process in [server, *server.children()]) / 1e6


async def row(label: str, server: Server, students: list[Student], seconds: int) -> None:
    process, peak = psutil.Process(server.process.pid), 0.0
    used = sum(process.cpu_times()[:2])
    running = asyncio.create_task(lesson(students, seconds))
    while not running.done():
        peak = max(peak, megabytes(process))
        await asyncio.sleep(0.1)
    median, p95, worst = np.percentile(await running, [50, 95, 100])
    busy = (sum(process.cpu_times()[:2]) - used) / seconds
    print(f"| {label} | {median:.0f} ms | {p95:.0f} ms | {worst:.0f} ms | {busy:.0%} | {peak:.0f} MB |", flush=True)


async def whole_class(seconds: int) -> None:
    heavy_users: dict[str, tuple[str, str, Callable[[Tab, bn.Network], Coroutine]]] = {
        "learns andes from 200,000 cases": ("andes", "data", learning),
        "lays out and edits munin": ("munin", "model", rebuilding),
    }
    asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(2 * USERS))
    nets = itertools.cycle([placed(load(name)) for name in NETWORKS])
    print("| Thirty users | Median | p95 | Worst | Processor | Peak memory |\n|---|--:|--:|--:|--:|--:|")
    with Server() as server:
        students = [await seat(server.port, next(nets), PAGES[i % len(PAGES)], i) for i in range(USERS)]
        await row("by themselves", server, students, seconds)
        for label, (name, page, work) in heavy_users.items():
            tab = await Tab(server.port).open(page, net := load(name))
            working = asyncio.create_task(work(tab, net))
            await row(f"while one more {label}", server, students, seconds)
            assert working.cancel(), working.exception()
            await tab.close()
        assert "Traceback" not in server.log(), server.log()


async def long_day(count: int) -> None:
    async def edit(student: Student) -> None:
        await student.tab.send("set_cell", "HYPOVOLEMIA", 0, 0, f"{rng.uniform(0.1, 0.9):.4f}")
        await student.tab.send("add_arc", *rng.sample(list(student.net), 2))
        await student.tab.send("undo")

    rng = random.Random(1)
    actions: dict[str, Callable[[Student], Coroutine]] = {"clicks": Student.click, "new tables and arcs": edit}
    marks = range(count // 5, count + 1, count // 5)
    print("\n| The server's memory after |", " | ".join(f"{mark:,}" for mark in marks), "|\n|---|" + "--:|" * 5)
    with Server() as server:
        student, process = await seat(server.port, load("alarm"), "model", 0), psutil.Process(server.process.pid)
        for label, action in actions.items():
            readings = []
            for _ in marks:
                for _ in range(count // 5):
                    await action(student)
                readings.append(f"{megabytes(process):.0f} MB")
            print("|", " | ".join([label, *readings]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30)
    parser.add_argument("--clicks", type=int, default=5000)
    arguments = parser.parse_args()
    if arguments.seconds:
        asyncio.run(whole_class(arguments.seconds))
    if arguments.clicks:
        asyncio.run(long_day(arguments.clicks))


if __name__ == "__main__":
    main()
