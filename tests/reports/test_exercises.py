"""Homework: its key against the pages and against formulas, and its folder."""

import csv
import io
import math
import re
from fractions import Fraction
from html import unescape

import pytest

from pfnviz.cli import main
from pfnviz.engine.seeds import stream
from pfnviz.lessons.address import Address
from pfnviz.lessons.reader import read
from pfnviz.reports.exercises import folder, homework, paper, post
from pfnviz.reports.exercises.homework import EXERCISES, Homework

NUMBER = r"[−-]?\d+(?:\.\d+)?"


def numbers_in(text):
    return [float(number.replace("−", "-")) for number in re.findall(NUMBER, text)]


def window_share(text):
    """Each of these functions works an exercise as a student would, from the words of the sheet alone."""
    radius, *query = numbers_in(re.search(r"radius \d.*\?", text)[0])
    x1, x2, labels = (numbers_in(line.split("|", 2)[2]) for line in text.splitlines()[-3:])
    inside = [label for *place, label in zip(x1, x2, labels, strict=True) if math.dist(place, query) < radius]
    return sum(inside) / len(inside)


def one_in_k(text):
    return 1 / int(re.search(r"among the (\d+) rows", text)[1])


def coin(text):
    a, b = map(int, re.search(r"Beta\((\d+), (\d+)\)", text).groups())
    return a, b, [int(toss) for toss in re.search(r"tosses are ([01, ]+)\.", text)[1].split(",")]


def loss_of_the_posterior_mean(text):
    a, b, tosses = coin(text)
    p = float(re.search(r"p = (0\.\d+)", text)[1])
    m = (a + sum(tosses)) / (a + b + len(tosses))
    return -p * math.log(m) - (1 - p) * math.log(1 - m)


def minus_log_of_the_urn(text):
    a, b, tosses = coin(text)
    balls = {1: a, 0: b}
    probability = Fraction(1)
    for toss in tosses:
        probability *= Fraction(balls[toss], balls[0] + balls[1])
        balls[toss] += 1
    return -math.log(probability)


def shrunk_response(text):
    _, prior_variance, noise_variance, _, y = numbers_in(text)
    return y * prior_variance / (prior_variance + noise_variance)


BY_HAND = {
    paper.one_real_response: shrunk_response,
    paper.window_by_hand: window_share,
    paper.one_row_among_neighbours: one_in_k,
    post.generalization_loss: loss_of_the_posterior_mean,
    post.free_energy: minus_log_of_the_urn,
}


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.__name__)
def test_the_key_stands_on_the_page_and_agrees_with_the_work_by_hand(exercise):
    for student in range(3 if exercise in BY_HAND else 1):
        question = exercise(stream(student, "test"))
        finished = read(question.address)
        assert not finished.page.settings.form.problems
        assert not finished.page.settings.unknown
        answer = question.answer(finished.result)
        shown = numbers_in(finished.result.numbers.to_csv(index=False, header=False, sep=" "))
        assert min(abs(number - answer) for number in shown) <= question.tolerance / 2
        assert question.is_by_hand == (exercise in BY_HAND)
        if question.is_by_hand:
            assert answer == pytest.approx(BY_HAND[exercise](question.text), abs=1e-6)


def test_students_get_other_numbers_and_so_do_seeds():
    links = {
        (seed, student): [question.address for question in Homework(seed=seed).questions(student)]
        for seed in (1, 2)
        for student in range(1, 16)
    }
    for of_one_exercise in zip(*links.values(), strict=True):
        assert len(set(of_one_exercise)) >= 8


@pytest.fixture
def quick(monkeypatch):
    monkeypatch.setattr(homework, "EXERCISES", (paper.window_by_hand, paper.mean_prediction))


def texts_in(place):
    return {path.name: path.read_text(encoding="utf-8") for path in place.iterdir()}


def test_more_students_change_no_earlier_sheet_and_no_sheet_holds_its_answers(quick, tmp_path):
    command = ["exercises", str(tmp_path / "class"), "--seed", "1", "--address", "https://lab.example/pfnviz/"]
    assert main([*command, "--students", "1"]) == 0
    one = texts_in(tmp_path / "class")
    assert main([*command, "--students", "2"]) == 0
    two = texts_in(tmp_path / "class")
    assert two.keys() == {"student-001.html", "student-002.html", "key.csv"}
    assert two["student-001.html"] == one["student-001.html"]
    assert two["key.csv"].startswith(one["key.csv"])

    rows = list(csv.DictReader(io.StringIO(two["key.csv"])))
    assert list(rows[0]) == ["student", "exercise", "address", "answer", "tolerance"]
    assert [row["exercise"] for row in rows] == ["1", "2", "2b"] * 2
    for row in rows:
        sheet = unescape(two[f"student-00{row['student']}.html"])
        assert row["address"].startswith("https://lab.example/pfnviz/")
        assert f'href="{row["address"]}"' in sheet
        assert row["answer"] not in sheet


def test_sheets_that_were_handed_out_and_an_annotated_key_are_never_changed(quick, tmp_path, capsys):
    place = tmp_path / "class"
    command = ["exercises", str(place), "--students", "1"]
    assert main(command) == 0
    with (place / "key.csv").open("a") as key:
        key.write("my marks")
    before = texts_in(place)
    assert main([*command, "--seed", "2"]) == 2
    assert main(command) == 2
    assert capsys.readouterr().err.count("would change it") == 2
    assert texts_in(place) == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--students 2 --seed 2", "would change it"),
        ("--students 2 --address https://lab.example", "would change it"),
        ("--students 1", "holds a larger class, up to student-002.html"),
    ],
)
def test_another_class_in_the_same_folder_is_refused_before_the_work(options, message, tmp_path, capsys, monkeypatch):
    folder.write(Homework(students=2).sheets(), "a key", tmp_path)
    monkeypatch.setattr(homework, "read", lambda _: pytest.fail("It was computed."))
    assert main(["exercises", str(tmp_path), *options.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_link_that_is_typed_from_paper_is_the_link():
    (sheet,) = Homework(students=1).sheets().values()
    links = re.findall(r'<a href="([^"]+)">([^<]+)</a>', sheet)
    assert len(links) == len(EXERCISES)
    for link, written in links:
        assert Address.parse(unescape(written)) == Address.parse(unescape(link))
        assert not re.search(r"[\s+%]", written)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--students 0", "from 1 to 999"),
        ("--seed -1", "at least 0"),
        ("--address lab.example", "such as https://"),
        ("--address http://lab.example/?n=1", "home page"),
        ("", "already holds other files"),
    ],
)
def test_bad_input_is_refused_before_the_work(options, message, tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(homework, "read", lambda _: pytest.fail("It was computed."))
    (tmp_path / "mine.txt").touch()
    assert main(["exercises", str(tmp_path), *options.split()]) == 2
    assert message in capsys.readouterr().err
