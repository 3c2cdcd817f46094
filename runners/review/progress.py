"""How far an unfinished take has come, going by the replies in the log."""

from subtroupe.actors.judge import JUDGE
from subtroupe.actors.memory_keeper import MEMORY_KEEPER
from subtroupe.actors.reviser import REVISER
from subtroupe.actors.translator import TRANSLATORS
from subtroupe.events.log import Log

_WANTED = """SELECT json_array_length(body.sentences) - len(json_keys(body.reused))
FROM events WHERE type = 'segmented' AND take = ?"""
_ANSWERED = """SELECT role, list(DISTINCT sentence) FROM (
    SELECT body.work->>'role' AS role, unnest(body.work.sentences::INTEGER[]) AS sentence
    FROM events WHERE type = 'model_called' AND take = ?) GROUP BY role"""
# The roles of each step, and its usual share of the time.
_STEPS = (
    ((MEMORY_KEEPER,), 0.2),
    ((*TRANSLATORS, "translators"), 0.35),
    ((JUDGE,), 0.3),
    ((REVISER,), 0.1),
)


def progress_of(log: Log, take: str) -> float:
    wanted = next((count for (count,) in log.query(_WANTED, [take]).rows), 0)
    answered = dict(log.query(_ANSWERED, [take]).rows) if wanted else {}
    progress = share = 0.0
    # Some presets leave a step out, and a later step shows that it is over.
    for roles, weight in reversed(_STEPS):
        sentences = {number for role in roles for number in answered.get(role, ())}
        share = max(share, min(len(sentences) / (wanted or 1), 1))
        progress += weight * share
    return round(progress, 2)
