"""A commission, as the scene planner and the scriptwriter are shown it."""

from typing import Any

from subtroupe.actors.gateway.chat.fields import present
from subtroupe.actors.room.consulting import Fields
from subtroupe.events.room_orders import Composing
from subtroupe.events.story import Retrieved


def commission_fields(order: Composing[Any]) -> Fields:
    own = order.commission
    return {
        "title": order.outline.title,
        "story": order.outline.story,
        "characters": own.cast,
        "terms": own.terms,
        "episode": own.episode,
        "last_episode": order.last,
        "seconds": order.seconds,
        "previously": own.previously,
        "world": [[state.subject, state.aspect, state.value] for state in own.world],
        "memories": [_memory(each, order) for each in own.memories],
        "goals": [
            {"goal": label, "duty": duty, "text": own.goals[label].text}
            for label, duty in own.duties.items()
        ],
        "plan": own.plan,
        "up_next": own.up_next,
        "earlier_script": order.earlier and order.earlier.scenes,
        "authors_note": order.note,
        "must_change_because": order.cause,
    }


def _memory(each: Retrieved, order: Composing[Any]) -> Fields:
    is_due = each.is_open and each.is_direct and order.commission.duties[each.goal] == "completes"
    return present(
        episode=each.memo.episode,
        text=each.memo.text,
        words=each.is_open and each.memo.quote.text,
        set_up=each.is_open and ("pay it off now" if is_due else "still open"),
    )
