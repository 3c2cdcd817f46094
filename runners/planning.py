"""Works out from a series' log what a run has to do, before anything is started."""

from collections.abc import Callable, Sequence

from subtroupe.errors import BadInput, cause_of
from subtroupe.events.digest import digest_text
from subtroupe.events.live import open_log
from subtroupe.events.stored import EpisodeFinished, RedoOrdered
from subtroupe.projections.reuse import Reuse, reuse_in
from subtroupe.projections.series import FinishedTake
from subtroupe.projections.spend import Spend
from subtroupe.runners.calibration import calibrated
from subtroupe.runners.choosing import model_for
from subtroupe.runners.estimate import estimate
from subtroupe.runners.fitting import name_of
from subtroupe.runners.outputs import edits_to_keep, holds, require_writable
from subtroupe.runners.plan import Plan
from subtroupe.runners.report import LineChange
from subtroupe.runners.task import Task
from subtroupe.subtitles.corrections import lapsed

MOST_TRIES = 3  # At the cues that fail, so that cron does not pay for them for ever.
LOCKED = "it is locked; `subtroupe lock --undo` frees it"

Obstacle = Callable[[Task], str | None]  # Says why a task's output is not to be written.

_PAID = """
SELECT language, episode, body.work.edition::INTEGER, sum(body.reply.usage.output_tokens::BIGINT)
FROM events WHERE type = 'model_called' AND (body->>'model') = ?
AND take NOT IN (SELECT take FROM events WHERE type = 'episode_finished') GROUP BY ALL
"""


def fill_plan(plan: Plan, obstacle: Obstacle, *, redo: bool) -> None:
    if redo:
        unlocked = [task for task in plan.tasks if not plan.state.locked_take(*task.key)]
        _order_redo(plan, [task for task in unlocked if _is_free(task, obstacle)])
    for task in plan.tasks:
        if task.report.status != "pending":
            continue
        if locked := plan.state.locked_take(*task.key):
            _plan_locked(plan, task, locked, obstacle)
            continue
        done = _finished_take(plan, task)
        if done and _is_written(task, done.finished, plan):
            task.end_with(done.id, done.finished, "unchanged")
        elif not _is_free(task, obstacle):
            continue
        elif done:
            plan.to_restore.append((task, done))
        elif _has_other_source(plan, task):
            task.end("unchanged", "it was translated from another language; --redo starts over")
        else:
            plan_translation(plan, task)
    _allow_for_stopped_runs(plan)


def _is_written(task: Task, finished: EpisodeFinished, plan: Plan) -> bool:
    if holds(task.output_for(finished), finished.output):
        return True
    edits = edits_to_keep(task, plan.store)
    return edits is not None and edits.ours.text == finished.output


def _plan_locked(plan: Plan, task: Task, locked: FinishedTake, obstacle: Obstacle) -> None:
    """Its lines may be written where there is no file, and nothing else happens to it."""
    finished = locked.finished
    if task.output_for(finished).exists():
        task.end_with(locked.id, finished, "unchanged")
        task.report.message = LOCKED
    elif finished.source_hash != digest_text(task.source.text):
        task.end("skipped", f"its source has changed, but {LOCKED}")
    elif not _is_free(task, obstacle):
        return
    elif finished.delivery == task.delivery:
        plan.to_restore.append((task, locked))
    else:
        plan.to_translate.append(task)


def plan_translation(plan: Plan, task: Task) -> None:
    earlier, corrections = plan.earlier_lines(task), plan.corrections(task)
    reuse = Reuse({}, {})
    if earlier or corrections:
        script = task.script()
        task.sentences = script.sentences
        reuse = reuse_in(script, earlier, plan.outdated(task), corrections)
        task.report.lapsed = tuple(c.text for c in lapsed(corrections, script.document.cues))
    wanted = [sentence for sentence in task.sentences if sentence.id not in reuse.standing]
    task.expected = estimate(wanted, plan.preset.name, plan.price)
    task.report.estimate = calibrated(plan, task)
    task.report.changes = tuple(
        LineChange(s.all_cues, s.start_ms, s.text, line.text, line.redone)
        for s in wanted
        if (line := reuse.outdated.get(s.id))
    )
    plan.to_translate.append(task)


def _finished_take(plan: Plan, task: Task) -> FinishedTake | None:
    """The take that this task would only repeat."""
    takes = plan.takes_of_source(task)
    alike = [take for take in takes if take.finished.delivery == task.delivery]
    if not alike or plan.outdated(task):
        return None
    done = alike[0].finished
    # The episode may have moved on since it was last delivered in this way.
    if done.lines != takes[0].finished.lines or done.corrections != name_of(plan.corrections(task)):
        return None
    tries = sum(take.model == model_for(plan.settings, plan.state.last_run) for take in alike)
    return alike[0] if not done.untranslated or tries >= MOST_TRIES else None


def _has_other_source(plan: Plan, task: Task) -> bool:
    """A finished file is not bought again when subtitles in another language arrive."""
    return not task.source.preference.stated and any(
        take.finished.source_language not in ("", task.source.language)
        and holds(task.output, take.finished.output)
        for take in plan.state.standing_takes(*task.key)
    )


def _allow_for_stopped_runs(plan: Plan) -> None:
    """Takes the replies that they paid for out of the estimates."""
    if not (plan.needs_model and plan.state.last_run):
        return
    with open_log(plan.folder) as log:
        paid = {
            tuple(row[:3]): row[3] or 0 for row in log.query(_PAID, [plan.connection.model]).rows
        }
    for task in plan.to_translate:
        whole: Spend = task.report.estimate
        if whole.calls and (tokens := paid.get((*task.key, plan.state.next_edition(*task.key)))):
            # At least one call, since a task with none is done without a model.
            share = max(1 - tokens / whole.output_tokens, 1 / whole.calls)
            task.report.estimate = whole.scaled(share)


def _is_free(task: Task, obstacle: Obstacle) -> bool:
    """Ends a task that is not."""
    try:
        if reason := obstacle(task):
            task.end("skipped", reason)
        else:
            require_writable(task.output)
    except (BadInput, OSError) as error:
        task.end("refused", cause_of(error))
    return task.report.status == "pending"


def _order_redo(plan: Plan, tasks: Sequence[Task]) -> None:
    """A redo that was stopped goes on where it was, and does not start over."""
    state = plan.state
    resumed = state.last_redo if any(state.owes_redo(*task.key) for task in tasks) else {}
    editions: dict[str, dict[str, int]] = {}
    for language, episode in (task.key for task in tasks):
        edition = resumed.get(language, {}).get(episode) or state.next_edition(language, episode)
        editions.setdefault(language, {})[episode] = edition
    plan.redo = RedoOrdered(editions)
    state.apply("", plan.redo)
