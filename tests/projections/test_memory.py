from subtroupe.events.entries import Address, Character, Evidence, Memory, Term
from subtroupe.events.values import AcceptedLine
from subtroupe.projections.memory import merged, series_memory
from subtroupe.projections.relevance import for_passage, terms_in
from subtroupe.projections.reuse import matching_lines
from subtroupe.projections.story import story_order
from subtroupe.subtitles.script import Sentence


def at(cue, episode="E1"):
    return Evidence(episode, cue, "memory-keeper")


def term(source, target, note=""):
    return Term(source, target, note, at(1))


def sentence(number, text="Yes."):
    return Sentence(number, text, (number,), 0, 0, 1, 40)


def test_a_rendering_stays_as_first_locked_and_a_gender_can_be_learned():
    first = Memory(
        terms=(term("Hush", "Stille"),), characters=(Character("Vera", "unknown", "", at(1)),)
    )
    later = Memory(
        terms=(term("Hush", "Ruhe"),), characters=(Character("Vera", "female", "", at(9)),)
    )
    memory = merged(first, later, first)
    assert [t.target for t in memory.terms] == ["Stille"]
    assert [c.gender for c in memory.characters] == ["female"]


def test_a_later_episode_lends_its_renderings_but_not_its_plot():
    later = Memory(
        story="She is the sister.",
        terms=(term("Tollkeeper", "Zoll", "the sister"),),
        characters=(Character("Tollkeeper", "female", "", at(1)),),
    )
    assert series_memory([], Memory(), [later]) == Memory(terms=(term("Tollkeeper", "Zoll"),))


def test_a_passage_gets_only_the_entries_that_bear_on_it():
    memory = Memory(terms=(term("Hush", "Stille"), term("tidepenny", "Flutgroschen")))
    given = for_passage(memory, "E1", [sentence(1, "The Hush is near.")], [], "")
    assert [t.source for t in given.terms] == ["Hush"]


def test_a_change_of_address_holds_from_its_cue_onward():
    people = tuple(Character(name, "unknown", "", at(1)) for name in ("Pim", "Odile"))
    changes = (
        Address("Pim", "Odile", "formal", at(50, "E0")),
        Address("Pim", "Odile", "informal", at(20)),
    )
    memory = Memory(characters=people, addresses=changes)

    def forms(first, last):
        given = for_passage(memory, "E1", [sentence(first), sentence(last)], [], "Pim asks Odile.")
        return [address.form for address in given.addresses]

    assert (forms(1, 9), forms(15, 25), forms(30, 40)) == (
        ["formal"],
        ["formal", "informal"],
        ["informal"],
    )


def test_a_term_inside_a_longer_one_is_not_demanded():
    terms = [term("York", "Jorvik"), term("New York", "New York")]
    assert [t.source for t in terms_in("In New York.", terms)] == ["New York"]
    assert len(terms_in("From York to New York.", terms)) == 2


def test_repeated_lines_are_matched_in_sequence():
    earlier = [
        AcceptedLine("Fine.", "Gut.", {}, "t", 1),
        AcceptedLine("The Hush.", "Die Stille.", {"Hush": "Stille"}, "t", 2),
        AcceptedLine("Fine.", "Na schön.", {}, "t", 3),
    ]
    now = [sentence(n, text) for n, text in enumerate(["New.", "Fine.", "The Hush.", "Fine."], 1)]
    assert matching_lines(now, earlier) == {2: 0, 3: 1, 4: 2}


def test_episodes_sort_by_number():
    episodes = ["S01E09", "S01E10", "S01E100", "S02E01"]
    assert sorted(episodes, key=story_order) == episodes
