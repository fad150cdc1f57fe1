import pytest

import bn_core as bn
from tests.data.test_page import opened, tour

R_TABLE = '"","A","B","Freq"\n"1","x","u",3\n"2","y","u",0\n"3","x","v",1\n"4","y","v",4\n'
NETICA = "IDnum\tNumCases\tA\tB\n1\t3\tx\tu\n2\t1\tx\tv\n3\t4\ty\tv\n"


def read(text, folder):
    (path := folder / "cases.csv").write_text(text)
    return bn.read_data(path)


@pytest.mark.parametrize("text", [R_TABLE, NETICA])
def test_a_row_with_a_count_is_that_many_cases(text, tmp_path):
    with pytest.warns(UserWarning, match="counts as many cases"):
        cases = read(text, tmp_path)
    assert cases.value_counts().to_dict() == {("y", "v"): 4, ("x", "u"): 3, ("x", "v"): 1, ("y", "u"): 0}
    graph = bn.Network([bn.Node("A", ["x", "y"]), bn.Node("B", ["u", "v"], ["A"])])
    assert (net := bn.fit(graph, cases, prior=0))["B"].table.tolist() == [[0.75, 0.25], [0, 1]]
    assert len(bn.predict(net, cases, "A")) == 8
    assert "8 cases" in tour(opened(text))[0]


def test_a_variable_may_be_called_freq(tmp_path):
    assert read("A,B,Freq\nx,u,1\nx,u,2\ny,v,2\ny,u,1\n", tmp_path).shape == (4, 3)


@pytest.mark.parametrize(("count", "cause"), [("1.5", "Row 3"), ("-1", "Row 3"), ("", "Row 3"), ("1e12", "rows")])
def test_a_count_that_is_none_is_refused(count, cause, tmp_path):
    with pytest.raises(bn.Error, match=cause):
        read(f"A,NumCases\nx,2\ny,{count}\n", tmp_path)
