"""A trajectory of turns as tokens: the model's own, and the dictionary's, which carry no loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from subtroupe.actors.dictionary import tags
from subtroupe.subtitles.scoring.new_words import NewWord

Search = Callable[[str, NewWord], Sequence[str]]
Generate = Callable[[list[list[int]]], list[list[int]]]  # One turn for each context.

_PLACEHOLDER = "\ue000"


class Tokenizer(Protocol):
    def encode(self, text: str, *, add_special_tokens: bool) -> list[int]: ...

    def decode(self, tokens: list[int], *, skip_special_tokens: bool) -> str: ...

    def apply_chat_template(
        self, messages: list[dict[str, str]], *, tokenize: bool, add_generation_prompt: bool
    ) -> str: ...


@dataclass
class Rollout:
    item: NewWord
    prompt: list[int]
    completion: list[int] = field(default_factory=list)
    mask: list[int] = field(default_factory=list)  # 1 for each token that the model wrote.
    queries: list[str] = field(default_factory=list)
    translation: str = ""
    is_well_formed: bool = True

    def extend(self, tokens: Sequence[int], *, is_own: bool) -> None:
        self.completion += tokens
        self.mask += [int(is_own)] * len(tokens)


class Stage:
    """Lays turns out by the model's chat template, as a server will."""

    def __init__(self, tokenizer: Tokenizer, search: Search, most_tokens: int) -> None:
        self._tokenizer, self._search, self._most_tokens = tokenizer, search, most_tokens

    def roll_out(self, items: Sequence[NewWord], generate: Generate) -> list[Rollout]:
        rollouts = list(map(self._begun, items))
        going = rollouts
        while going:
            turns = generate([each.prompt + each.completion for each in going])
            going = [
                each for each, turn in zip(going, turns, strict=True) if self._play(each, turn)
            ]
        return rollouts

    def demonstrate(self, item: NewWord, *, searches: bool) -> Rollout:
        """For a model that has yet to learn the format."""
        answer = tags.TRANSLATION, item.translation
        moves = [(tags.SEARCH, item.spelled or item.word)] * searches + [answer]
        turns = iter([tags.turn_of("Ready.", *move) for move in moves])
        return self.roll_out([item], lambda _: [self._encoded(next(turns, ""))])[0]

    def _begun(self, item: NewWord) -> Rollout:
        request = tags.request_for(item.text, item.source_language, item.language)
        opening = self._laid_out(("system", tags.INSTRUCTION), ("user", request))
        return Rollout(item, self._encoded(opening))

    def _play(self, rollout: Rollout, turn: list[int]) -> bool:
        """Returns whether the model has another turn."""
        rollout.extend(turn, is_own=True)
        move = tags.move_in(self._tokenizer.decode(turn, skip_special_tokens=True))
        rollout.is_well_formed &= move.is_well_formed
        if move.kind == tags.TRANSLATION:
            rollout.translation = move.text
            return False
        if move.kind == tags.SEARCH and len(rollout.queries) < tags.MOST_SEARCHES:
            rollout.queries.append(move.text)
            found = tags.information(self._search(move.text, rollout.item))
            laid_out = self._laid_out(("user", "."), ("assistant", _PLACEHOLDER), ("user", found))
            reply = self._encoded(laid_out.partition(_PLACEHOLDER)[2])
            if len(rollout.completion) + len(reply) < self._most_tokens:
                rollout.extend(reply, is_own=False)
                return True
        rollout.is_well_formed = False
        return False

    def _laid_out(self, *messages: tuple[str, str]) -> str:
        turns = [{"role": role, "content": content} for role, content in messages]
        return self._tokenizer.apply_chat_template(
            turns, tokenize=False, add_generation_prompt=True
        )

    def _encoded(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False)
