"""One student's sheet, as a printable document that needs no other file."""

from collections.abc import Sequence
from html import escape
from urllib.parse import unquote

from pfnviz.reports.exercises.exercise import Question
from pfnviz.reports.site import markdown

_STYLE = """
body { max-width: 46rem; margin: 2rem auto; padding: 0 1rem; background: #fff; color: #1b1e23 }
body { font: 11pt/1.45 system-ui, sans-serif }
h1 { font-size: 1.4rem } h2 { margin: 1.4rem 0 0.3rem; font-size: 1.05rem } p { margin: 0.4rem 0 }
section { break-inside: avoid }
a { display: block; color: #1468a3; font: 9pt/1.4 monospace; text-decoration: none; word-break: break-all }
table { display: block; overflow-x: auto; border-collapse: collapse }
td, th { padding: 0.15rem 0.45rem; border: 1px solid #bbb; text-align: right }
.blank { display: inline-block; width: 11rem; height: 1.6rem; border-bottom: 1px solid }
.room { height: 4.5rem; border-bottom: 1px dotted #888 }
@media print { body { margin: 0 auto } }
@page { margin: 15mm; @bottom-right { content: "Sheet STUDENT, page " counter(page); font: 9pt system-ui } }"""
_BLANK = '<span class="blank"></span>'
_ROOM = '<div class="room"></div>'
_INTRODUCTION = (
    "Each link opens a page with your own settings, so leave them as they are until you have your answer. "
    "A page gives its exact values under “The numbers”, near its end. "
    "Where you work by hand, show your working, and round only the result."
)


def to_html(student: int, questions: Sequence[Question], server: str) -> str:
    """The links lead to the dashboard at `server`, and are written out so that they can be typed from paper."""
    title = f"Why prior-data fitted networks learn: sheet {student}"
    style = _STYLE.replace("STUDENT", str(student))
    sections = [_section(number, question, server) for number, question in enumerate(questions, start=1)]
    lines = [
        '<!doctype html><html lang="en"><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">',
        f"<title>{title}</title><style>{style}</style>",
        f"<h1>{title}</h1><p>Name: {_BLANK}</p><p>{_INTRODUCTION}</p>",
        *sections,
        "</html>\n",
    ]
    return "\n".join(lines)


def _section(number: int, question: Question, server: str) -> str:
    link = escape(f"{server}{question.address}")
    written = escape(server + unquote(str(question.address)))
    lead = "Work it out by hand, and then check it here:" if question.is_by_hand else "Open this page:"
    lines = [
        f"<section><h2>{number}. {escape(question.title)}</h2>",
        markdown.paragraphs(question.text),
        f'<p>{lead} <a href="{link}">{written}</a></p>',
        _ROOM if question.is_by_hand else "",
        f"<p>Your answer, to {question.decimals} decimals: {_BLANK}</p>",
        f"<p><b>{number}b.</b> {escape(question.why.question)}</p>{_ROOM}" if question.why else "",
        "</section>",
    ]
    return "\n".join(filter(None, lines))
