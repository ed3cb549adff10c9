"""The answers at the back of the book. A question and its answer give each other's page."""

from html import escape

BACK = "answers"
"""The id of the answers' own heading."""


def page_of(target: str) -> str:
    """A link that shows the number of the page with this id, once `printing` has found it."""
    return f'<a class="page" href="#{target}"></a>'


class Answers:
    """Collects the answers, chapter by chapter, in the order of their questions."""

    def __init__(self) -> None:
        self.count = 0
        self.by_chapter: dict[str, list[str]] = {}
        self.chapter = ""  # the title of the chapter that is being read

    def add(self, title: str, answer: str) -> str:
        """Keep this HTML for the back. Returns the line that stands beside the question."""
        self.count += 1
        there, here = f"answer-{self.count}", f"question-{self.count}"
        self.by_chapter.setdefault(self.chapter, []).append(
            f'<div class="answer"><p class="answer-title" id="{there}"><b>Answer {self.count}.</b>'
            f" {escape(title)}, page {page_of(here)}</p>{answer}</div>"
        )
        return f'<p class="see" id="{here}">Answer {self.count} is on page {page_of(there)}</p>'

    def html(self) -> str:
        sections = [
            f'<section id="{BACK}-{number}"><h2>{escape(title)}</h2>{"".join(answers)}</section>'
            for number, (title, answers) in enumerate(self.by_chapter.items())
        ]
        return f'<section id="{BACK}"><h1>Answers</h1>{"".join(sections)}</section>'
