"""A row's replies, each with its own question and with the passages that it could know."""

from typing import NamedTuple

from ..claims.citations import Citation, citations_in, without_citations
from ..claims.questions import question_within
from ..inputs.chats import ASSISTANT, TOOL, USER
from ..inputs.rows import Row
from ..inputs.sources import as_passage
from ..text.traced import Span

_BETWEEN_REPLIES = "\n\n"


class Turn(NamedTuple):
    """One reply. A plain answer is a row's only one."""

    reply: str  # with its citations hidden
    citations: list[Citation]
    question: str
    known: int  # how many of the passages came before it
    message: int | None = None  # its index in a chat
    start: int = 0  # where it lies among all replies
    earlier: tuple[str, ...] = ()  # the question and the reply before it

    def within(self, span: Span) -> Span:
        """Return where a part of this reply lies among all replies."""
        return self.start + span[0], self.start + span[1]


class Conversation(NamedTuple):
    answer: str  # all replies
    passages: list[str]  # the source's, then a chat's tool results, then what the user said
    turns: list[Turn]

    @property
    def texts(self) -> list[str]:
        """All that has to be read."""
        own = (text for turn in self.turns for text in (turn.reply, turn.question))
        return list(dict.fromkeys([*own, *self.passages]))


def conversation_of(row: Row, lang: str) -> Conversation:
    """A question that is given with a chat belongs to its last reply."""
    passages, turns = list(row.passages), []
    replies: list[str] = []

    def turn_of(reply: str, question: str) -> Turn:
        citations = citations_in(reply, passages, lang)
        return Turn(without_citations(reply, citations), citations, question, len(passages))

    said: list[str] = []
    prompt, start = "", 0
    earlier: tuple[str, ...] = ()
    for message in row.chat:
        if message.role == TOOL:
            passages.append(message.text)
        elif message.role == USER and message.text:
            earlier, prompt = (prompt, replies[-1]) if replies else (), message.text
            said.append(as_passage(message))
        elif message.role == ASSISTANT and message.text.strip():
            turn = turn_of(message.text, question_within(prompt, lang))
            turns.append(turn._replace(message=message.turn, start=start, earlier=earlier))
            replies.append(message.text)
            start += len(message.text) + len(_BETWEEN_REPLIES)
    if not turns:
        return Conversation(row.prediction, passages, [turn_of(row.prediction, row.question or "")])
    turns[-1] = turns[-1]._replace(question=row.question or turns[-1].question)
    return Conversation(_BETWEEN_REPLIES.join(replies), passages + said, turns)
