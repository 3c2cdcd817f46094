from hypothesis import given
from hypothesis import strategies as st

from subtroupe.subtitles.reading import parse
from tests.support import ass, rewritten, script_of, srt, vtt

LONG = "Das sind vierunddreißig Zeichen da"


def times(text):
    return [(cue.start_ms, cue.end_ms) for cue in parse(text).cues]


def test_timings_move_only_when_asked_and_only_as_far_as_needed():
    text = srt((0, 1500, "A."), (9000, 9500, "B."), (10_000, 10_500, "C."), (20_000, 23_000, "D."))
    assert times(rewritten(text, *[LONG] * 4)) == times(text)
    assert times(rewritten(text, *[LONG] * 4, retime=True)) == [
        (0, 2000),  # Enough at 17 characters a second.
        (9000, 9910),  # Two frames before the next.
        (10_000, 11_500),  # A second more at most.
        (20_000, 23_000),
    ]


def test_retiming_gives_the_translators_the_longer_budget():
    text = srt((0, 1000, "Go."))
    budgets = [script_of(text, retime=retime).sentences[0].max_chars for retime in (False, True)]
    assert budgets == [17, 34]


def test_a_sign_is_not_retimed():
    text = ass({"text": r"{\pos(1,1)}Exit", "at": (0, 200)})
    assert times(rewritten(text, LONG, retime=True)) == [(0, 200)]


@given(st.lists(st.tuples(st.integers(0, 90), st.integers(1, 20)), min_size=1, max_size=8))
def test_retiming_never_moves_a_start_or_makes_an_overlap(spans):
    cues = [(100 * at, 100 * (at + long), f"Cue {n}.") for n, (at, long) in enumerate(spans)]
    retimed = times(rewritten(srt(*cues), *[LONG] * len(cues), retime=True))
    for (start, end, _), (new_start, new_end) in zip(cues, retimed, strict=True):
        assert new_start == start and end <= new_end <= end + 1000
        assert not any(end <= other < new_end for other, _, _ in cues)


def test_a_bilingual_cue_has_the_source_below_and_its_position_once():
    text = ass(r"{\an8}Good\Nmorning.", "OK", "♪")
    assert rewritten(text, "Morgen.", "OK", bilingual=True) == ass(
        r"{\an8}Morgen.\NGood\Nmorning.", "OK", "♪"
    )


def test_conversion_keeps_emphasis_and_place_and_folds_layers():
    text = ass(
        {"text": r"{\an8\bord9}Go {\i1\fs9}now", "at": (5000, 6000)},
        {"text": r"{\an8\bord0}Go {\i1\fs9}now", "at": (5000, 6000), "layer": 1},
        {"text": "I wonder.", "at": (1000, 2000), "style": "Thought"},
        r"{\p1}m 0 0 l 1 1",
        {"text": "la", "effect": "fx"},
        styles=["Default", "Thought"],
    )
    assert rewritten(text, "Na so was.", "Los <m1>jetzt</m1>", format="srt") == srt(
        (1000, 2000, "<i>Na so was.</i>"), (5000, 6000, r"{\an8}Los <i>jetzt</i>")
    )


def test_conversion_keeps_the_speaker_where_the_format_has_one():
    written = rewritten(vtt("<v Vera, the pilot>Go."), "Los.", format="ass")
    assert ",Vera; the pilot,0,0,0,,Los.\n" in written
    assert "<v Pim>Los." in rewritten(ass({"text": "Go.", "name": "Pim"}), "Los.", format="vtt")
