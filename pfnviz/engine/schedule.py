"""Whose turn it is on a server. These are the rules alone: `pool.py` has the threads that follow them.

Each job has a `Line` of calls. A worker that is free takes the next calls of one line, in this order:

1. Saving, which is quick.
2. Jobs that have no picture yet. They go by arrival, but every second that one uses sets it back by two.
3. Refinement. A job is due once it has waited as long as it still needs, or 20 seconds if that is less.

So small work comes before large, and large work is delayed but not starved. One worker is always kept from each
of these: a single job, the long calls, and the short calls that only refine a picture. An estimate may be
far too low, so that long calls take every worker after all. The latest of them then gives way to whoever waits.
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
GIVING_WAY_SECONDS = 10  # a call that has lasted this long may not keep that worker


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
    arrived: float | None = None
    last_served: float = 0.0
    last_worker: int | None = None

    @property
    def is_refining(self) -> bool:
        return self.has_picture or self.seconds_used >= _FIRST_PICTURE_SECONDS

    @property
    def rank(self) -> tuple[int, float]:
        """The line with the least rank goes first."""
        arrived = self.arrived or 0.0
        if self.is_saving:
            return 0, arrived
        if not self.is_refining:
            next_seconds = self.waiting[0].seconds if self.waiting else 0.0
            return 1, arrived + _SETBACK * (self.seconds_used + next_seconds)
        return 2, self.last_served + min(self.seconds_waiting, _LONGEST_WAIT)


@dataclass(frozen=True)
class Turn:
    """Some calls of one line, on one worker. `first` counts the line's calls before them."""

    line: Line
    first: int
    calls: list[Call]
    started: float

    @property
    def seconds(self) -> float:
        return sum(call.seconds for call in self.calls)


class Schedule:
    """The lines of a server that has that many `workers`, which are numbered from 0. Only one thread may use it."""

    def __init__(self, workers: int, clock: Callable[[], float] = time.monotonic) -> None:
        self.lines: list[Line] = []
        self.turns: dict[int, Turn] = {}  # those under way, by worker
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
        turn = Turn(line, line.calls_taken, _take_calls(line), started=self._clock())
        line.calls_taken += len(turn.calls)
        line.seconds_waiting -= turn.seconds
        line.last_worker = worker
        line.last_served = turn.started
        self.turns[worker] = turn
        return turn

    def end_turn(self, worker: int) -> None:
        turn = self.turns.pop(worker)
        turn.line.last_served = self._clock()
        turn.line.seconds_used += turn.line.last_served - turn.started

    def must_give_way(self, worker: int) -> bool:
        """Whether that worker's turn is to be stopped, because long turns have every worker while others wait."""
        turns = self.turns.values()
        if len(turns) <= self._most_at_once or not all(map(self._is_long, turns)):
            return False
        latest = max(turns, key=lambda turn: turn.started)
        if self.turns[worker] is not latest or self._clock() - latest.started < GIVING_WAY_SECONDS:
            return False
        served = [turn.line for turn in turns]
        return any(line.waiting and line not in served for line in self.lines)

    def _may_start(self, line: Line, worker: int) -> bool:
        own = [turn for turn in self.turns.values() if turn.line is line]
        long = [turn for turn in self.turns.values() if self._is_long(turn)]
        refining = [turn for turn in self.turns.values() if turn.line.is_refining and not self._is_long(turn)]
        if len(own) >= self._most_at_once:
            return False
        if line.is_sequential and (own or self._waits_for_another(line, worker)):
            return False
        if line.waiting[0].seconds > (_LONG_SECONDS if line.is_refining else _LONG_FOR_A_FIRST_PICTURE):
            return len(long) < self._most_at_once
        return not line.is_refining or len(refining) < self._most_at_once

    def _is_long(self, turn: Turn) -> bool:
        """An estimate can be far too low, so a turn also becomes long by lasting."""
        return max(turn.seconds, self._clock() - turn.started) > _LONG_SECONDS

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
