"""A backward dependency tree: the ending is its root, and a node's children make it possible."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, Protocol, TypeVar


class Weighty(Protocol):
    @property
    def importance(self) -> int: ...


Node = TypeVar("Node")
W = TypeVar("W", bound=Weighty)


class Tree(Generic[Node]):
    def __init__(self, root: Node, parents: Mapping[Node, Node]) -> None:
        """Siblings keep the order that they have in `parents`."""
        self.root, self._parents = root, parents
        self._children: defaultdict[Node, list[Node]] = defaultdict(list)
        for child, parent in parents.items():
            self._children[parent].append(child)

    def walk(self, top: Node) -> Iterator[tuple[int, Node]]:
        """Each node with its depth, parents first."""
        pending = [(0, top)]
        while pending:
            depth, node = pending.pop()
            yield depth, node
            pending += [(depth + 1, child) for child in reversed(self._children[node])]

    def below(self, top: Node) -> list[Node]:
        return [node for depth, node in self.walk(top) if depth]

    def above(self, node: Node) -> Iterator[Node]:
        while node in self._parents:
            yield (node := self._parents[node])


def most_important(items: Iterable[W], count: int) -> list[W]:
    return sorted(items, key=lambda item: -item.importance)[:count]
