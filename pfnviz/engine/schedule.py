"""Whose turn it is on a server. These are the rules alone: `pool.py` has the threads that follow them.

Each job has a `Line` of calls. A worker that is free takes the next calls of one line, in this order:

1. Saving, which is quick.
2. Jobs that have no picture yet. They go by arrival, but every second that one uses sets it back by two.
3. Refinement. A job is due once it has waited as long as it still needs, or 20 seconds if that is less.

So small work comes before large, and large work is delayed but not starved. One worker is always kept from each
of these: a single job, the long calls, and the short calls that only refine a picture. But a job that is still without
a picture after 10 seconds may borrow that worker for a long call, until others need it. A sole worker is lent at once.

An estimate may be far too low. A turn that has run far past it gives way to a job that long turns hold up, and what it
has done is lost. The more a line has lost, the longer it waits, and the more time it then gets. So a call that is only
slower than was thought does finish, and an endless one gets a small share. A first picture grants no such extra time.
"""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

_SETBACK = 2  # seconds in the queue, for each second that a first picture uses
_FIRST_PICTURE_SECONDS = 10  # a job that has used this much counts as refinement, even if it has no picture
_LONGEST_WAIT = 20  # seconds after which a large job's refinement is due
_TURN_SECONDS = 0.08  # calls go to a worker together up to this, as each trip costs the server a little
_LONG_SECONDS = 2
_LONG_FOR_A_FIRST_PICTURE = 5  # a shorter call of a job without a picture may take the last free worker
_BORROWING_SECONDS = 10  # and so may a longer one, this long after its job arrived
GIVING_WAY_SECONDS = 10  # no turn gives way before it has lasted this long
_OVERRUN = 2  # nor, unless its worker is borrowed, before it has lasted this many times its estimate
_EXTRA_TIME = 2  # nor, to refinement, before this many seconds for each that either line has lost
_EXTRA_WAIT = 4  # seconds in the queue, for each second that a line has lost


class Call(NamedTuple):
    """`function(argument)`, with its estimated time."""

    function: Callable[[Any], Any]
    argument: Any
    seconds: float


@dataclass(eq=False)
class Line:
    """One job's calls, and what decides when they are made."""

    has_picture: bool = False
    is_saving: bool = False
    is_sequential: bool = False  # each call goes on from what the one before has left in its worker
    waiting: deque[Call] = field(default_factory=deque)
    calls_taken: int = 0
    seconds_waiting: float = 0.0  # the estimate of all waiting calls
    seconds_used: float = 0.0
    seconds_lost: float = 0.0  # in turns that gave way, since the last that did not
    arrived: float | None = None
    last_served: float = 0.0
    last_worker: int | None = None

    @property
    def is_refining(self) -> bool:
        return self.has_picture or self.seconds_used >= _FIRST_PICTURE_SECONDS

    @property
    def next_is_long(self) -> bool:
        """Whether the first waiting call is long, by its estimate or because it has had to give way."""
        longest_short = _LONG_SECONDS if self.is_refining else _LONG_FOR_A_FIRST_PICTURE
        return self.seconds_lost > 0 or self.waiting[0].seconds > longest_short

    @property
    def rank(self) -> tuple[int, float]:
        """The line with the least rank goes first."""
        arrived = self.arrived or 0.0
        if self.is_saving:
            return 0, arrived
        if not self.is_refining:
            next_seconds = self.waiting[0].seconds if self.waiting else 0.0
            return 1, arrived + _SETBACK * (self.seconds_used + next_seconds)
        return 2, self.last_served + min(self.seconds_waiting, _LONGEST_WAIT) + _EXTRA_WAIT * self.seconds_lost


@dataclass(frozen=True)
class Turn:
    """Some calls of one line, on one worker. `first` counts the line's calls before them."""

    line: Line
    first: int
    calls: list[Call]
    started: float
    borrows: bool  # it is a long call's first try, and has taken the last worker that long turns had left

    @property
    def seconds(self) -> float:
        return sum(call.seconds for call in self.calls)


class Schedule:
    """The lines of a server that has that many `workers`, which are numbered from 0. Only one thread may use it."""

    def __init__(self, workers: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.lines: list[Line] = []
        self.turns: dict[int, Turn] = {}  # those under way, by worker
        self._workers = workers
        self._most_at_once = max(1, workers - 1)
        self._clock = clock

    def add(self, line: Line, calls: list[Call]) -> None:
        """Queue these calls. A line that comes back with more keeps its time of arrival."""
        if line.arrived is None:
            line.arrived = line.last_served = self._clock()
        line.waiting = deque(calls)
        line.calls_taken = 0
        line.seconds_waiting = sum(call.seconds for call in calls)
        self.lines.append(line)

    def remove(self, line: Line) -> None:
        self.lines.remove(line)
        line.waiting.clear()

    def place(self, line: Line) -> tuple[int, int]:
        """The line's place in the queue, from 1, and the length of the queue. Lines that are being served count."""
        others = [other for other in self.lines if other is not line and not other.is_saving]
        rank = line.rank
        return 1 + sum(other.rank < rank for other in others), 1 + len(others)

    def start_turn(self, worker: int) -> Turn | None:
        """What that free worker is to do now, if anything."""
        ready = [line for line in self.lines if line.waiting and self._may_start(line, worker)]
        if not ready:
            return None
        line = min(ready, key=lambda line: line.rank)
        borrows = line.next_is_long and not line.seconds_lost and self._long_turns() == self._workers - 1
        turn = Turn(line, line.calls_taken, _take_calls(line), started=self._clock(), borrows=borrows)
        line.calls_taken += len(turn.calls)
        line.seconds_waiting -= turn.seconds
        line.last_worker = worker
        line.last_served = turn.started
        self.turns[worker] = turn
        return turn

    def end_turn(self, worker: int, *, gave_way: bool = False) -> None:
        turn = self.turns.pop(worker)
        line = turn.line
        line.last_served = self._clock()
        lasted = line.last_served - turn.started
        line.seconds_used += lasted
        line.seconds_lost = line.seconds_lost + lasted if gave_way else 0.0
        if gave_way:
            line.last_worker = None  # so that a sequential line can take the place of the next long turn that ends

    def must_give_way(self, worker: int) -> bool:
        """Whether that worker's turn is to be stopped. It is the latest that is overdue for a line that is held up."""
        held_up = [line for line in self.lines if self._is_held_up(line)]
        overdue = [turn for turn in self.turns.values() if any(self._is_overdue(turn, line) for line in held_up)]
        return self.turns[worker] is max(overdue, key=lambda turn: turn.started, default=None)

    def _is_held_up(self, line: Line) -> bool:
        """Whether the line has no turn, and can get none until a long turn ends."""
        if not line.waiting or any(turn.line is line for turn in self.turns.values()):
            return False
        return self._long_turns() >= (self._most_at_once if line.next_is_long else self._workers)

    def _is_overdue(self, turn: Turn, held_up: Line) -> bool:
        lost = max(turn.line.seconds_lost, held_up.seconds_lost) if held_up.is_refining else 0.0
        is_urgent = not held_up.is_saving and not (held_up.is_refining and held_up.next_is_long)
        estimate = 0.0 if turn.borrows and is_urgent else turn.seconds
        allowed = max(GIVING_WAY_SECONDS, _OVERRUN * estimate, _EXTRA_TIME * lost)
        return self._clock() - turn.started >= allowed

    def _may_start(self, line: Line, worker: int) -> bool:
        own = [turn for turn in self.turns.values() if turn.line is line]
        refining = [turn for turn in self.turns.values() if turn.line.is_refining and not self._is_long(turn)]
        if len(own) >= self._most_at_once:
            return False
        if line.is_sequential and (own or self._waits_for_another(line, worker)):
            return False
        if line.next_is_long:
            return self._long_turns() < self._most_at_once or self._may_borrow(line)
        return not line.is_refining or len(refining) < self._most_at_once

    def _may_borrow(self, line: Line) -> bool:
        waited = self._clock() - (line.arrived or 0.0)
        return not line.has_picture and not line.seconds_lost and waited >= _BORROWING_SECONDS

    def _long_turns(self) -> int:
        return sum(map(self._is_long, self.turns.values()))

    def _is_long(self, turn: Turn) -> bool:
        """An estimate can be far too low, so a turn also becomes long by lasting."""
        return max(turn.seconds, turn.line.seconds_lost, self._clock() - turn.started) > _LONG_SECONDS

    def _waits_for_another(self, line: Line, worker: int) -> bool:
        """A sequential line stays with its worker, unless a long turn holds that worker."""
        if line.last_worker is None or line.last_worker == worker:
            return False
        turn = self.turns.get(line.last_worker)
        return turn is None or not self._is_long(turn)


def _take_calls(line: Line) -> list[Call]:
    """Take the line's next call, and as many after it as fit into one turn."""
    calls = [line.waiting.popleft()]
    seconds = calls[0].seconds
    while line.waiting and seconds + line.waiting[0].seconds <= _TURN_SECONDS:
        calls.append(line.waiting.popleft())
        seconds += calls[-1].seconds
    return calls
