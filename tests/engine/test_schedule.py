"""The order of turns, on a clock that moves only when a test moves it."""

import numpy as np
import pytest

from pfnviz.engine.schedule import Call, Line, Schedule


class Server:
    """A schedule whose lines have names."""

    def __init__(self, workers):
        self.now = 0.0
        self.schedule = Schedule(workers, clock=lambda: self.now)
        self.lines = {}

    def add(self, name, seconds, **kind):
        self.lines[name] = Line(**kind)
        self.schedule.add(self.lines[name], [Call(print, name, each) for each in seconds])

    def start(self, worker):
        """The name of the line that this worker takes, if any."""
        turn = self.schedule.start_turn(worker)
        return turn and turn.calls[0].argument

    def serve(self, turns):
        """Let worker 0 take that many turns, each as long as its estimate, and return whose they were."""
        names = []
        for _ in range(turns):
            names.append(self.start(0))
            self.now += self.schedule.turns[0].seconds
            self.schedule.end_turn(0)
        return names


def test_a_first_picture_comes_before_any_refinement_however_small_or_old():
    server = Server(2)
    server.add("refining", [0.1], has_picture=True)
    server.now += 1000
    server.add("new", [1, 1, 1])
    assert server.serve(2) == ["new", "new"]
    server.lines["new"].has_picture = True
    assert server.serve(2) == ["refining", "new"]


def test_saving_comes_before_everything():
    server = Server(2)
    server.add("new", [0.1])
    server.now += 1
    server.add("saving", [0.0], is_saving=True)
    assert server.serve(2) == ["saving", "new"]


@pytest.mark.parametrize("has_picture", [False, True])
def test_small_work_comes_before_large(has_picture):
    server = Server(2)
    server.add("large", [0.5] * 100, has_picture=has_picture)
    server.serve(2)
    server.add("small", [0.1] * 4, has_picture=has_picture)
    assert server.serve(5) == ["small"] * 4 + ["large"]


def test_equal_first_pictures_go_by_arrival_and_the_queue_says_so():
    server = Server(2)
    for name in "abc":
        server.add(name, [0.1] * 2)
        server.now += 1
    server.add("saving", [0.0], is_saving=True)
    assert [server.schedule.place(server.lines[name]) for name in "abc"] == [(1, 3), (2, 3), (3, 3)]
    assert server.serve(7) == ["saving", *"aabbcc"]


@pytest.mark.parametrize("has_picture", [False, True])
def test_an_endless_stream_of_small_work_does_not_starve_large_work(has_picture):
    server = Server(2)
    server.add("large", [1] * 1000, has_picture=has_picture)
    served = []
    for visitor in range(100):
        server.add(visitor, [0.5], has_picture=has_picture)
        served += server.serve(1)
    assert 2 <= served.count("large") <= 10


def test_a_picture_that_never_comes_loses_its_precedence():
    server = Server(2)
    server.add("refining", [1], has_picture=True)
    server.add("endless", [1] * 1000)
    assert server.serve(11) == ["endless"] * 10 + ["refining"]


def test_a_lone_job_gets_every_worker_but_one():
    server = Server(4)
    server.add("lone", [0.5] * 9)
    assert [server.start(worker) for worker in range(4)] == ["lone"] * 3 + [None]
    assert [turn.first for turn in server.schedule.turns.values()] == [0, 1, 2]


@pytest.mark.parametrize("kind", [{"seconds": [60]}, {"seconds": [0.5], "has_picture": True}], ids=["long", "refining"])
def test_a_worker_stays_free_for_a_newcomer(kind):
    server = Server(2)
    server.add("a", **kind)
    server.add("b", **kind)
    assert [server.start(0), server.start(1)] == ["a", None]
    server.add("new", [0.1])
    assert server.start(1) == "new"


def test_a_first_picture_of_a_few_seconds_does_not_wait_for_a_long_call():
    server = Server(2)
    server.add("long", [60], has_picture=True)
    server.start(0)
    server.add("new", [3])
    assert server.start(1) == "new"


def test_refinement_goes_on_beside_a_call_that_outlasts_its_estimate():
    server = Server(2)
    server.add("stuck", [0.1], has_picture=True)
    server.add("other", [0.5], has_picture=True)
    assert [server.start(0), server.start(1)] == ["stuck", None]
    server.now += 3
    assert server.start(1) == "other"


def test_a_sequential_job_stays_with_its_worker_until_a_long_call_takes_that():
    server = Server(3)
    server.add("training", [0.5] * 9, is_sequential=True, has_picture=True)
    assert [server.start(0), server.start(1)] == ["training", None]
    server.schedule.end_turn(0)
    assert server.start(1) is None
    server.add("long", [60])
    assert [server.start(0), server.start(1)] == ["long", "training"]


def test_the_latest_of_the_calls_that_have_every_worker_gives_way_once_another_waits():
    server = Server(2)
    for worker, name in enumerate("ab"):
        server.add(name, [0.1, 0.1])
        server.start(worker)
        server.now += 1
    server.add("new", [0.1])
    assert not server.schedule.must_give_way(1)
    server.now += 10
    assert [server.schedule.must_give_way(worker) for worker in (0, 1)] == [False, True]
    server.schedule.remove(server.lines["new"])
    assert not server.schedule.must_give_way(1)


def simulate(workers, jobs, seconds):
    """Follow the rules as a pool does, second by second. Return the times at which each job's calls ended.

    A job is given by its time of arrival, its number of calls, and the estimated and the true time of one.
    """
    server = Server(workers)
    schedule = server.schedule
    ends = {name: [] for name in jobs}
    for server.now in range(seconds):
        for name, (arrival, calls, estimate, _) in jobs.items():
            if arrival == server.now:
                server.add(name, [estimate] * calls, is_sequential=True)
        for worker, turn in list(schedule.turns.items()):
            name = turn.calls[0].argument
            if server.now - turn.started >= jobs[name][3]:
                schedule.end_turn(worker)
                ends[name].append(server.now)
                turn.line.has_picture = True
            elif schedule.must_give_way(worker):
                schedule.end_turn(worker, gave_way=True)
                turn.line.waiting.extendleft(turn.calls)
        for worker in range(workers):
            if worker not in schedule.turns:
                server.start(worker)
    return ends


ENDLESS = (0, 1, 0.2, np.inf)


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("estimate", [0.1, 8])
def test_an_endless_call_holds_up_no_newcomer_for_more_than_ten_seconds_however_often_it_returns(workers, estimate):
    arrivals = range(3, 900, 37)
    ends = simulate(workers, {"endless": ENDLESS} | {time: (time, 1, estimate, 8) for time in arrivals}, 1000)
    assert all(ends[time][0] <= time + 10 + 8 for time in arrivals)


@pytest.mark.parametrize("workers", [1, 2])
def test_an_endless_call_leaves_most_of_the_time_to_a_job_of_long_calls(workers):
    ends = simulate(workers, {"endless": ENDLESS, "long": (3, 1000, 8, 8)}, 600)
    assert 8 * len(ends["long"]) > 600 * 2 / 3


@pytest.mark.parametrize(("workers", "end"), [(1, 10 + 8 + 50), (2, 50)])
def test_a_long_call_near_its_estimate_finishes_among_newcomers_and_only_a_sole_worker_stops_it_once(workers, end):
    newcomers = {time: (time, 1, 8, 8) for time in range(3, 100, 20)}
    assert simulate(workers, {"honest": (0, 1, 30, 50)} | newcomers, 100)["honest"] == [end]


@pytest.mark.parametrize("workers", [1, 2])
def test_a_first_picture_does_not_wait_for_an_endless_call_with_a_high_estimate(workers):
    assert simulate(workers, {"endless": (0, 1, 59, np.inf), "new": (3, 1, 8, 8)}, 30)["new"][0] <= 3 + 10 + 8


def test_a_borrowed_worker_goes_back_to_a_short_call_whatever_the_estimates():
    ends = simulate(2, {"honest": (0, 1, 59, 59), "endless": (1, 1, 59, np.inf), "short": (12, 1, 1, 1)}, 60)
    assert ends == {"honest": [59], "endless": [], "short": [1 + 10 + 10 + 1]}


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("other", [ENDLESS, (0, 1000, 8, 8), (0, 1000, 1, 30)], ids=["endless", "honest", "alike"])
def test_a_call_that_only_takes_longer_than_was_thought_finishes_beside_any_other_job(workers, other):
    assert simulate(workers, {"other": other, "slow": (3, 1, 1, 30)}, 600)["slow"]


def test_tiny_calls_travel_together():
    server = Server(2)
    server.add("tiny", [0.03] * 5)
    assert len(server.schedule.start_turn(0).calls) == 2


@pytest.mark.parametrize("seed", range(20))
def test_every_call_is_made_once_and_in_order_whatever_the_mix(seed):
    rng = np.random.default_rng(seed)
    workers = int(rng.integers(1, 5))
    server = Server(workers)
    for name in range(8):
        seconds = rng.choice([0.01, 0.5, 5], rng.integers(1, 9))
        server.add(name, seconds, has_picture=rng.random() < 0.5, is_sequential=rng.random() < 0.3)
    wanted = {line: list(enumerate(line.waiting)) for line in server.lines.values()}
    made = {line: [] for line in wanted}
    for _ in range(2000):
        worker = int(rng.integers(workers))
        server.now += rng.exponential(0.3)
        if worker in server.schedule.turns:
            server.schedule.end_turn(worker)
        elif turn := server.schedule.start_turn(worker):
            made[turn.line] += enumerate(turn.calls, start=turn.first)
    assert made == wanted
