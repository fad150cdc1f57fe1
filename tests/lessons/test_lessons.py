import itertools
from dataclasses import replace

import networkx as nx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import bn_core as bn
from bn_core.document import Document
from bn_core.layout import tidy
from bn_core.lessons import reading, writing
from bn_core.lessons.lesson import Lesson, Question, Scene
from bn_core.lessons.practice import TOPICS, practice_scene
from bn_core.lessons.quizzes import quiz
from bn_ui.classroom import shipped_lessons
from tests.support import ROOT, brute_marginal, networks

STEP = 'model = "sprinkler"\n[[step]]\ntext = "Hello"\n[[step]]\ntitle = "Wet"\n'


def answers(lesson):
    return [quiz(scene, lesson.before(i)).answer for i, scene in enumerate(lesson.scenes) if scene.question]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("01-factorisation", ["31", "10", "7", "1,023", "26"]),
        ("02-base-rates", ["7.8%", "0.2%"]),
        ("03-explaining-away", ["Stays the same", "Goes down", "34.4%", "No"]),
        ("04-chain-fork-collider", ["No", "Yes", "No", "Yes", "Yes", "No", "No"]),
        ("05-markov-blanket", ["No", "smoke, tub and either", "Stays the same", "tub, lung, bronc, xray and dysp"]),
        ("06-equivalent-graphs", ["3", "Stays the same", "1", "2"]),
        ("07-seeing-and-doing", ["Goes down", "Stays the same", "94.5%"]),
        ("08-back-door", ["Goes up", "Size, for example", "No"]),
        ("09-not-identifiable", ["Yes", "No", "No"]),
        ("10-front-door", ["No", "No adjustment is needed", "Smoking, for example", "Yes"]),
        ("11-learning", ["2"]),
        ("12-time", ["81.8%", "Goes up", "Goes down", "Stays the same"]),
        ("13-decisions", ["41.7%", "Goes down"]),
    ],
)
def test_the_shipped_lessons_give_the_answers_that_their_texts_expect(name, expected):
    lesson = shipped_lessons()[name]
    reading.check(lesson)
    assert answers(lesson) == expected
    assert answers(reading.parse(writing.render(lesson))) == expected


@given(
    networks(zeros=False),
    st.text(st.characters(codec="utf-8")),
    st.sampled_from(["'''", "a\n'", '"""\\', "\x7f\r\n", "x"]),
)
def test_a_saved_lesson_opens_as_it_was(net, text, name):
    net = tidy(bn.edit.rename_node(net, "N0", name)).replace(name="Model")
    first = Scene(
        Document(net, {name: "s0"}),
        text,
        f"{text}\n{name}".strip(),
        selected=name,
        question=Question("belief", name, "s1"),
    )
    second = Scene(
        Document(bn.example("kidney_stones"), do={"Size": "small"}),
        page="causality",
        choices={"causality tab": "Rules", name: [1]},
    )
    lesson = Lesson(text, name, (first, second, replace(first, lit=(name,))))
    assert reading.parse(writing.render(lesson)) == lesson


def test_the_first_version_of_the_lesson_file_opens():
    lesson = reading.parse((ROOT / "tests/stored/lesson-1.toml").read_text("utf-8"))
    assert answers(lesson) == ["69.0%"] and lesson.scenes[1].document.network.name == "Asia"


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ('see = { Ran = "T" }', "no node named 'Ran'. Did you mean Rain"),
        ('see = { Rain = "yes" }', "Rain has no state 'yes'"),
        ('see = { Rain = "F", Sprinkler = "F", GrassWet = "T" }', "impossible"),
        ('txet = "a"', '"txet" is not a key'),
        ("text = 3", '"text" cannot be 3'),
        ('text = "{{Snow = T}}"', "no node named 'Snow'"),
        ('ask = "riddle"', "no question of the kind 'riddle'"),
        ('ask = "adjust"', "needs the marks X and Y"),
        ('x = "Rain"\ny = "Rain"', "only one of x, y and z"),
        ('model = "garden"', "no example named 'garden'"),
        ('page = "attic"', "no page 'attic'"),
        ('text = "open', "not valid TOML"),
    ],
)
def test_a_broken_lesson_names_the_step_and_the_cause(ending, cause):
    with pytest.raises(bn.FormatError, match=f"^Step 2.*{cause}"):
        reading.check(reading.parse(STEP + ending))


@pytest.mark.parametrize(
    ("reply", "right"), [("36", True), ("35,8 %", True), ("0.36", True), ("1/3", True), ("3.6", False), ("80", False)]
)
def test_a_belief_may_be_typed_in_any_usual_way(reply, right):
    scene = Scene(Document(bn.example("sprinkler"), {"GrassWet": "T"}), question=Question("belief", "Rain", "T"))
    assert (quiz(scene, scene.document).fault(reply) is None) == right


@pytest.mark.parametrize("topic", TOPICS)
def test_a_class_code_fixes_the_questions(topic):
    first, again, other = ([practice_scene(topic, code, n) for n in range(4)] for code in ("7b", "7b", "7c"))
    assert first == again != other and first[0] != first[1]


@pytest.mark.parametrize("number", range(20))
def test_practice_is_marked_as_networkx_and_enumeration_would(number):
    def posed(topic):
        scene = practice_scene(topic, "test", number)
        net = scene.document.network
        return (
            scene,
            net,
            quiz(scene, scene.document),
            *(set(net.marked(m)) for m in ("exposure", "outcome", "adjusted")),
        )

    _, net, asked, x, y, z = posed("d-separation")
    assert (asked.answer == "Yes") == nx.is_d_separator(net.graph, x, y, z)
    scene, net, asked, *_ = posed("Markov blankets")
    blanket = list(nx.moral_graph(net.graph)[scene.selected])
    assert asked.fault(blanket) is None and f"missed {blanket[0]}" in asked.fault(blanket[1:])
    scene, net, asked, *_ = posed("Posteriors")
    chance = 100 * brute_marginal(net, [scene.selected], scene.document.evidence)[0]
    assert asked.fault(f"{chance:.0f}%") is None and asked.fault(f"{(chance + 50) % 100:.0f}%")
    _, net, asked, x, y, _ = posed("Adjustment sets")
    back_doors = nx.restricted_view(net.graph, [], list(net.graph.out_edges(x)))
    free = [name for name in net if not net[name].latent and name not in x | y | nx.descendants(net.graph, *x)]
    for z in itertools.chain.from_iterable(itertools.combinations(free, size) for size in range(3)):
        assert (asked.fault(z) is None) == nx.is_d_separator(back_doors, x, y, set(z))


@pytest.mark.parametrize("within", ["0", "1e-7", "inf"])
def test_any_tolerance_survives_saving(within):
    lesson = reading.parse(f'{STEP}ask = "belief"\nnode = "Rain"\nstate = "T"\nwithin = {within}')
    assert reading.parse(writing.render(lesson)).scenes[1].question.within == float(within)
