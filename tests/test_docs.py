import re

import pytest

import bn_core as bn
from bn_core.formats import native
from bn_core.lessons import reading
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name)
def test_the_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bn.write(bn.example("burglary"), "alarm.bif.gz")
    exec("\n".join(blocks(page, "python")), {})


def test_the_example_files_open():
    assert native.parse(*blocks(ROOT / "docs/document.md", "json")).evidence == {"Wet": "T"}
    reading.check(reading.parse(*blocks(ROOT / "docs/lessons.md", "toml")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", text.lower().replace(" ", "-")) for text in headings], name
