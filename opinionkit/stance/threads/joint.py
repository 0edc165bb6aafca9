"""One side for each author of a debate, from all that they wrote and from whom they answered."""

import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from heapq import heapify, heappop, heappush, nlargest

import numpy as np

from opinionkit.records.model import Record
from opinionkit.stance.clues import Clue, Judgement, Method, Vector
from opinionkit.stance.ilp import Link
from opinionkit.stance.reader.questions import NEITHER, OPPOSITE, YES
from opinionkit.stance.threads.beliefs import Beliefs
from opinionkit.stance.threads.replies import author_of, field_name, find_parents, repeated_spans, stated_agreement
from opinionkit.stance.threads.solver import best_sides, groups_of, neighbours_of
from opinionkit.stance.topics import Debate, normalized
from opinionkit.stance.weights import ThreadWeights

_MOST_NAMED = 3
# A reply takes a side from its parent only when it is at least this likely to agree, or to disagree.
_CLEAR_REPLY = 0.7
_SHORT_DEBATE = 200
# The posts that make an author a regular, and the product of two authors' posts that makes their replies count in full.
_REGULAR, _REGULAR_PAIR = 5, 12
_BARE_REPLY_WORDS = 8
_LEAST_MARGIN = 1e-4


def reply_kind(agreement: Vector) -> Vector:
    """How far a reply counts as agreeing, disagreeing and neither. Half agreeing counts little: opponents do it."""
    agrees = agreement[YES] ** 4
    return np.array([agrees, agreement[OPPOSITE], 1 - agrees - agreement[OPPOSITE]])


@dataclass
class Forum:
    """The posts of one debate, each judged alone, and the replies between different authors."""

    posts: Sequence[Record]
    judgements: Sequence[Judgement]
    replies: Sequence[tuple[int, int, Vector]]
    """A reply, its parent, and the probabilities that it agrees, disagrees, or does neither."""

    @cached_property
    def nodes(self) -> list[int]:
        """The number of each post's author. A post with no author has a number of its own."""
        numbers: dict[object, int] = {}
        return [numbers.setdefault(author_of(post) or i, len(numbers)) for i, post in enumerate(self.posts)]

    @cached_property
    def written(self) -> list[int]:
        """For each post, how many its author wrote."""
        counts = Counter(self.nodes)
        return [counts[node] for node in self.nodes]

    def reply_weight(self, post: int, parent: int, agreement: Vector, weights: Sequence[float]) -> float:
        """The log-odds that a reply gives for its author being on its parent's side."""
        # It is regulars who quarrel. Unless a reply is explicit, one between strangers says little.
        regularity = min(1, self.written[post] * self.written[parent] / _REGULAR_PAIR)
        return float(reply_kind(agreement) @ weights) * (1 if agreement[:NEITHER].max() == 1 else regularity)

    @cached_property
    def votes(self) -> Vector:
        """What each post says for each side. One that probably takes none says little."""
        scores = np.array([each.scores - each.scores.mean() for each in self.judgements])
        weights = np.array([[each.sidedness**2] for each in self.judgements])
        # When regulars quarrel at length, both sides write much the same number of posts, so a lean that all the
        # posts share comes from the topic's wording. Left in, it would turn the larger camp round.
        if scores.shape[1] == 2 and weights.any():
            quarrels = sum(each[OPPOSITE] for post, _, each in self.replies if self.written[post] >= _REGULAR)
            lean = (scores * weights).sum(0) / weights.sum()
            scores -= lean * min(1, 3 * quarrels / (len(scores) + _SHORT_DEBATE))
        return np.asarray(scores * weights)

    @cached_property
    def exchanges(self) -> dict[tuple[int, int], list[tuple[int, int, Vector]]]:
        """The replies between each two authors."""
        found = defaultdict(list)
        for reply in self.replies:
            first, second = sorted(self.nodes[post] for post in reply[:2])
            found[first, second].append(reply)
        return found


def _is_bare(text: str, debate: Debate) -> bool:
    return len(text.split()) <= _BARE_REPLY_WORDS and not any(debate.mentions(text))


def read_forum(method: Method, posts: Sequence[Record], debate: Debate) -> Forum:
    """Judge each post of a debate and each reply."""
    parents = find_parents(posts)
    repeated = repeated_spans(posts, parents)
    judgements = method.judge(posts, [debate] * len(posts), repeated)
    # Someone who answers their own post is carrying on, not arguing.
    pairs = [
        (post, parent)
        for post, parent in enumerate(parents)
        if parent is not None and (author_of(posts[post]) or post) != author_of(posts[parent])
    ]
    stated = [stated_agreement(posts[post]) for post, _ in pairs]
    unstated = [pair for pair, agrees in zip(pairs, stated, strict=True) if agrees is None]
    predicted = iter(
        method.agreement([(posts[post], posts[parent], debate, repeated[post]) for post, parent in unstated])
    )
    agreements = [next(predicted) if agrees is None else np.eye(3)[YES if agrees else OPPOSITE] for agrees in stated]
    for index, (post, _) in enumerate(pairs):
        # A bare "I agree" is about its parent, though on its own it would be taken for agreeing with the topic.
        if agreements[index][:NEITHER].max() >= _CLEAR_REPLY and _is_bare(posts[post]["text"] or "", debate):
            agreements[index] = np.eye(3)[agreements[index].argmax()]
            stances = [None] * len(judgements[post].stances)
            judgements[post] = Judgement(debate, np.zeros(len(debate.sides)), 0, stances=stances)
    return Forum(posts, judgements, [(*pair, each) for pair, each in zip(pairs, agreements, strict=True)])


class Solution:
    """The authors' sides, and the margin of each side over the others."""

    def __init__(self, forum: Forum, reply_weights: Sequence[float], seconds: float) -> None:
        self.forum = forum
        own = np.zeros((max(forum.nodes) + 1, forum.votes.shape[1]))
        np.add.at(own, forum.nodes, forum.votes)
        # The replies between two authors repeat one another, so n of them count as the root of n.
        self.links = [
            Link(*pair, sum(forum.reply_weight(*each, reply_weights) for each in replies) / len(replies) ** 0.5)
            for pair, replies in forum.exchanges.items()
        ]
        self.sides, self.is_in_time = best_sides(own, self.links, seconds)
        self.beliefs = Beliefs(own, self.links, self.sides)
        totals = self.beliefs.totals(own)
        self.margins = totals[np.arange(len(own)), self.sides][:, None] - totals
        # Replies say only who is with whom. No side is surer than the cost of swapping two sides in its whole group.
        for group in (group for group in groups_of(neighbours_of(len(own), self.links)) if len(group) > 1):
            chosen = np.array([self.sides[node] for node in group])
            by_side = np.eye(own.shape[1])[chosen].T @ own[group]
            lost = by_side.diagonal()[:, None] - by_side
            cost = (lost + lost.T)[chosen]
            self.margins[group] = np.minimum(self.margins[group].clip(2 * _LEAST_MARGIN), cost)
        self.margins[self.margins < _LEAST_MARGIN] = 0

    def reply_clues(self) -> dict[int, list[Clue]]:
        """For each author, the posts of others whose replies bear most on their side."""
        clues, exchanges = defaultdict(list), list(self.forum.exchanges.values()) * 2
        for node, message, replies in zip(
            self.beliefs.receivers.tolist(), self.beliefs.messages, exchanges, strict=True
        ):
            other = next(post for post in replies[0][:2] if self.forum.nodes[post] != node)
            side = max(range(len(message)), key=lambda side: (np.round(message[side], 3), side == self.sides[node]))
            clues[node].append(Clue("reply", side, float(np.ptp(message)), post=self.forum.posts[other].get("id")))
        return {node: nlargest(_MOST_NAMED, found, key=lambda clue: clue.strength) for node, found in clues.items()}


def _sidedness(forum: Forum) -> list[float]:
    """The probability that each author takes a side: in a post, or by clearly answering someone who does."""
    best = [0.0] * (max(forum.nodes) + 1)
    for node, judgement in zip(forum.nodes, forum.judgements, strict=True):
        best[node] = max(best[node], judgement.sidedness)
    answers = defaultdict(list)
    for post, parent, agreement in forum.replies:
        # Among many sides, disagreeing with one favours nobody.
        clarity = agreement[: NEITHER if forum.votes.shape[1] == 2 else OPPOSITE].max()
        if clarity >= _CLEAR_REPLY:
            answers[forum.nodes[parent]].append((forum.nodes[post], clarity))
    waiting = [(-probability, node) for node, probability in enumerate(best)]
    heapify(waiting)
    while waiting:
        parent = heappop(waiting)[1]
        for node, clarity in answers.pop(parent, ()):
            if clarity * best[parent] > best[node]:
                best[node] = clarity * best[parent]
                heappush(waiting, (-best[node], node))
    return best


def calibrated(margins: Vector, own: Vector, calibration: Sequence[float]) -> Vector:
    """The log-odds of an author's side over each other, from the joint margins and a post's own.

    Joint margins overstate, since posts are not independent. But company never makes a post less sure than it was.
    """
    return np.asarray(np.maximum(calibration[0] * np.log1p(margins / calibration[1]), np.minimum(own, margins)))


def joint_judgements(forum: Forum, solution: Solution, calibration: Sequence[float]) -> Iterator[Judgement]:
    """Each post with its author's side. One that no other post bears on stays as it was."""
    by_author = defaultdict(list)
    for post, node in enumerate(forum.nodes):
        by_author[node].append(post)
    leading = {
        node: nlargest(_MOST_NAMED + 1, posts, key=lambda post: forum.votes[post, solution.sides[node]])
        for node, posts in by_author.items()
    }
    reply_clues, sidedness = solution.reply_clues(), _sidedness(forum)
    for post, (node, alone) in enumerate(zip(forum.nodes, forum.judgements, strict=True)):
        side = solution.sides[node]
        others = [other for other in leading[node] if other != post][:_MOST_NAMED]
        clues = [
            Clue("author", int(forum.votes[each].argmax()), np.ptp(forum.votes[each]), post=forum.posts[each].get("id"))
            for each in others
        ]
        clues = [clue for clue in clues + reply_clues.get(node, []) if clue.strength >= 0.01]
        if not clues or not alone.stances or not solution.margins[node].any():
            yield alone
        else:
            scores = -calibrated(solution.margins[node], alone.scores[side] - alone.scores, calibration)
            clues += alone.clues if alone.side() is not None else []
            yield replace(alone, scores=scores, sidedness=sidedness[node], clues=clues, confidence=None)


def debates_in_order(records: Sequence[Record], debates: Sequence[Debate]) -> Iterator[list[int]]:
    """The indices of each debate's posts, in an order that does not depend on the input's."""
    members = defaultdict(list)
    for index, (record, debate) in enumerate(zip(records, debates, strict=True)):
        members[normalized(field_name(record.get("debate"))), debate.key].append(index)
    fields = "id", "thread", "author", "reply_to", "text", "agrees"
    for indices in members.values():
        yield sorted(indices, key=lambda index: [field_name(records[index].get(name)) for name in fields])


def judge_jointly(
    method: Method, records: Sequence[Record], debates: Sequence[Debate], weights: ThreadWeights, seconds: float
) -> list[Judgement]:
    """A judgement of each record that allows for the other posts of its debate."""
    judged: dict[int, Judgement] = {}
    for indices in debates_in_order(records, debates):
        forum = read_forum(method, [records[index] for index in indices], debates[indices[0]])
        solution = Solution(forum, weights.replies, seconds)
        if not solution.is_in_time:
            problem = f"a debate of {len(indices):,} posts hit the time limit of {seconds:g} s"
            warnings.warn(f"{problem}; its sides are the best found by then", stacklevel=2)
        for index, judgement in zip(indices, joint_judgements(forum, solution, weights.calibration), strict=True):
            judged[index] = replace(judgement, debate=debates[index])
    return [judged[index] for index in range(len(records))]
