"""Each study answers its page's question in words, and briefly. test_known_answers.py checks what they decide."""

import re

import pytest

from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies import STUDIES
from pfnviz.studies.training.training import AllSnapshots

NUMBER = re.compile(r"(?<![\w=])(?<!class )\d[\d,]*(?:\.\d+)?")  # "class 1" is a name
SECTION = re.compile(r"(?:Theorem|Lemma|Remark|[Ss]ection) \w+\.?\d*")
SENTENCE_END = re.compile(r"[.?](?:\s|$)")
VERDICT_WORD = re.compile(r"^(?:Yes|No|Not here)\. ")


@pytest.mark.parametrize("name", STUDIES.entries)
def test_a_shipped_answer_is_short_and_its_table_is_small(name):
    study = STUDIES.load(name).presets()[0]
    result = study.summarize(Run(study.plan(), Store.from_environment()).done)
    assert len(NUMBER.findall(SECTION.sub("", result.answer))) <= 3
    assert 1 <= len(SENTENCE_END.findall(VERDICT_WORD.sub("", result.answer))) <= 2
    assert not re.search(r"[-−]0\.0+\b|\bnan\b|(?<!class )(?<!radius )\b1 \w+s\b", result.answer)
    assert 1 <= len(result.numbers) <= 40


def test_before_its_first_step_a_network_is_far_from_bayes():
    study = STUDIES.load("training")()
    done = Run(study.plan(), Store.from_environment()).done
    first_snapshot = {key: values[:1] for key, values in done[AllSnapshots()].items()}
    result = study.summarize(done | {AllSnapshots(): first_snapshot})
    assert result.answer.startswith("Not yet: after 0 steps, this network is far from Bayes")
