"""How many calls may be in flight, and whose turn is next.

The limit rises while calls are waiting and the server is working on those that it has. It falls
when a call that tried out a higher limit fails, when most calls do, and a little at each 429.
Any other stray failure says nothing about load, and changes nothing.
"""

import asyncio
from collections import Counter, deque

_RECENT_TRIES = 12
_STORM_FAILURES = 8
_LEAST_SHARE = 0.7  # Of a level that has worked, below which only a storm pushes it.

Party = tuple[str, ...]  # A series, and one of its takes.


class Throttle:
    def __init__(self, first: int, most: int) -> None:
        self.limit = float(first)
        self.in_flight = 0
        self._most = most
        self._trusted = first  # A level at which a call has not failed for that reason.
        self._recover_to = 0.0  # Up to here it doubles, after a storm.
        self._has_met_limit = False
        self._failures: deque[bool] = deque(maxlen=_RECENT_TRIES)
        self._flying: Counter[str] = Counter()
        self._waiting: dict[Party, deque[asyncio.Future[int]]] = {}

    async def enter(self, party: Party) -> int:
        """Returns how many are then in flight. The series, then the take, with fewest is first."""
        turn: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(turn)
        self._let_in()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave(party)
            raise

    def leave(self, party: Party) -> None:
        self.in_flight -= 1
        self._flying -= Counter(party)
        self._let_in()

    def succeeded(self, level: int, being_answered: int) -> None:
        """A server that queues calls in silence is answering few of them, and gets no more."""
        self._failures.append(False)
        self._trusted = max(self._trusted, level)
        if self.limit < self._recover_to:
            self.limit += 1
        elif self._waiting and 2 * being_answered > self.in_flight:
            self.limit += 1 / (8 + self.limit / 4) if self._has_met_limit else 0.25
        self.limit = min(self.limit, self._most)

    def failed(self, level: int, *, is_rate_limit: bool) -> None:
        if level > self.limit:
            return  # It was sent before the limit fell.
        if level > self._trusted:
            self.limit = self._recover_to = level - 1
            self._has_met_limit = True
            return
        self._failures.append(True)
        if self._failures.count(True) >= _STORM_FAILURES:
            self._recover_to, self._has_met_limit = max(self._recover_to, self.limit), True
            accepted = max(self.in_flight - 1, level - 1)
            self.limit = self._trusted = max(min(accepted, int(_LEAST_SHARE * self.limit)), 1)
        elif is_rate_limit and level >= int(self.limit):
            self.limit = self._recover_to = max(level - 1, _LEAST_SHARE * self._trusted, 1)
            self._has_met_limit = True

    def _let_in(self) -> None:
        while self._waiting and self.in_flight < int(self.limit):
            party = min(self._waiting, key=lambda each: [self._flying[name] for name in each])
            turns = self._waiting.pop(party)
            turn = turns.popleft()
            if turns:
                self._waiting[party] = turns  # Behind the others, who win a tie next time.
            if not turn.cancelled():
                self.in_flight += 1
                self._flying.update(party)
                turn.set_result(self.in_flight)
