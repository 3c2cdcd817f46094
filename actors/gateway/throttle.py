"""How many calls may be in flight, and whose turn is next.

The limit rises while calls are waiting and the server is working on those that it has. It falls
when a call that tried out a higher limit fails, or when most calls do. A stray failure says
nothing about load, and changes nothing.
"""

import asyncio
from collections import Counter, deque

_RECENT_TRIES = 12
_STORM_FAILURES = 8


class Throttle:
    def __init__(self, first: int, most: int) -> None:
        self.limit = float(first)
        self.in_flight = 0
        self._most = most
        self._trusted = first  # A level at which a call has not failed for that reason.
        self._recover_to = 0.0  # Up to here it doubles, after a storm.
        self._is_storm = self._has_met_limit = False
        self._failures: deque[bool] = deque(maxlen=_RECENT_TRIES)
        self._flying: Counter[str] = Counter()
        self._waiting: dict[str, deque[asyncio.Future[int]]] = {}

    async def enter(self, party: str) -> int:
        """Returns how many are in flight with it. The party with the fewest goes first."""
        turn: asyncio.Future[int] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(party, deque()).append(turn)
        self._let_in()
        try:
            return await turn
        except asyncio.CancelledError:
            if not turn.cancelled():
                self.leave(party)
            raise

    def leave(self, party: str) -> None:
        self.in_flight -= 1
        self._flying -= Counter([party])
        self._let_in()

    def succeeded(self, level: int, being_answered: int) -> None:
        """A server that queues calls in silence is answering few of them, and gets no more."""
        self._failures.append(False)
        self._is_storm &= self._failures.count(True) >= _STORM_FAILURES
        self._trusted = max(self._trusted, level)
        if self.limit < self._recover_to:
            self.limit += 1
        elif self._waiting and 2 * being_answered > self.in_flight:
            self.limit += 2 / self.limit if self._has_met_limit else 0.25
        self.limit = min(self.limit, self._most)

    def failed(self, level: int) -> None:
        self._failures.append(True)
        others = max(self.in_flight - 1, 1)
        if self._failures.count(True) >= _STORM_FAILURES:
            if not self._is_storm:
                self._recover_to = self.limit / 2
            self.limit = self._trusted = min(others, int(self.limit))
            self._is_storm = self._has_met_limit = True
        elif level > self._trusted and level > self._recover_to / 2:
            self.limit = min(self.limit, max(level - 1, self._trusted))
            self._recover_to, self._has_met_limit = min(self._recover_to, self.limit), True

    def _let_in(self) -> None:
        while self._waiting and self.in_flight < int(self.limit):
            party = min(self._waiting, key=self._flying.__getitem__)
            turns = self._waiting.pop(party)
            turn = turns.popleft()
            if turns:
                self._waiting[party] = turns  # Behind the others, who win a tie next time.
            if not turn.cancelled():
                self.in_flight += 1
                self._flying[party] += 1
                turn.set_result(self.in_flight)
