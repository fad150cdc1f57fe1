"""Learning refuses what would fill the memory, and lets its caller stop it in every long loop."""

import numpy as np
import pytest

import bn_core as bn
from bn_core.data.coding import cases_for
from bn_core.data.progress import unwatched
from bn_core.edit import paste
from bn_core.learning import imputation, prediction, scores, tables
from bn_core.learning.checks import checks
from bn_core.learning.constraints import Constraints
from bn_core.learning.pc import pc_parents

NET = bn.example("sprinkler")
DATA = bn.sample(NET, 100, seed=1)


class Stop(Exception):
    pass


def stop(_):
    raise Stop


@pytest.mark.parametrize(
    ("module", "limit", "needed", "work"),
    [
        (tables, "MAX_CELLS", 2 + 4 + 8, lambda: bn.fit(NET, DATA)),
        (scores, "MAX_BITS", 100 * 6, lambda: bn.learn_structure(DATA)),
        (prediction, "MAX_BELIEFS", 100 * 2, lambda: bn.predict(NET, DATA, "Rain")),
        (paste, "MAX_PASTED", 7, lambda: paste.pasted_cells(NET, "Rain", "0.3\t0.7")),
    ],
)
def test_work_is_done_up_to_its_limit_and_refused_past_it(monkeypatch, module, limit, needed, work):
    monkeypatch.setattr(module, limit, needed)
    assert len(work())
    monkeypatch.setattr(module, limit, needed - 1)
    with pytest.raises(bn.TooLarge):
        work()


def test_a_ragged_paste_is_refused_before_it_is_padded():
    with pytest.raises(bn.TooLarge, match="cells"):
        paste.pasted_cells(NET, "Rain", "1\t" * 20_000 + "\n1" * 20_000)


def test_a_search_for_claims_can_be_stopped_although_it_finds_none():
    with pytest.raises(Stop):
        checks(NET, cases_for(NET, DATA), stop)


def test_pc_tests_each_set_of_neighbours_once():
    asked = []
    pc_parents(lambda *claim: asked.append(claim) or 0, Constraints().allowed("ABCDE"), 0.5, unwatched)
    assert len(asked) == len(set(asked)) == 10 * 2**3


def test_missing_cells_are_drawn_alike_in_blocks_of_any_size(monkeypatch):
    cases = cases_for(NET, bn.sample(NET, 300, seed=1, missing=0.3))

    def redrawn(progress=unwatched):
        rng = np.random.default_rng(0)
        return imputation.refilled(cases, imputation.filled(cases, rng), [0, 0b1, 0b11], rng, progress).codes.tolist()

    whole = redrawn()
    monkeypatch.setattr(imputation, "_CELLS", 16)
    assert redrawn() == whole
    with pytest.raises(Stop):
        redrawn(stop)
