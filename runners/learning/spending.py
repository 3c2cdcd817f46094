"""What learning by itself may still spend, going by what its episodes really cost."""

from subtroupe.events.live import open_log
from subtroupe.events.values import Usage
from subtroupe.runners.plan import Course, Plan

_COUNTS = ", ".join(
    f"coalesce(sum(body.reply.usage.{name}::BIGINT), 0)" for name in Usage.__struct_fields__
)
_USAGE = f"""
SELECT take = $1, episode, {_COUNTS} FROM events
WHERE type = 'model_called' AND language = $2 AND (body->>'model') NOT LIKE 'offline:%'
AND (take = $1 OR body.work.edition::INTEGER > 0) GROUP BY ALL
"""
_LEAST_REAL_SHARE = 0.5  # Below it, the episode was not translated with this model and preset.


def allowance_left(plan: Plan, course: Course) -> float | None:
    if course.allowance_usd is None:
        return None
    started, likely, price = course.started, course.training_usd, plan.connection.notional_price
    with open_log(plan.folder) as log:
        rows = log.query(_USAGE, [started.id, started.language]).rows
    paid = [(is_own, episode, price.of(Usage(*counts))) for is_own, episode, *counts in rows]
    real = likely | {
        episode: usd
        for _, episode, usd in paid
        if episode in likely and usd >= _LEAST_REAL_SHARE * likely[episode]
    }
    spent_usd = sum(usd for is_own, _, usd in paid if is_own)
    return course.allowance_usd * sum(real.values()) / sum(likely.values()) - spent_usd
