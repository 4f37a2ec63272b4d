"""Each study answers its page's question in words, and the answer follows the evidence."""

import re

import pytest

import pfnviz
from pfnviz.engine.run import Run
from pfnviz.engine.store import Store
from pfnviz.studies import STUDIES
from pfnviz.studies.wording import CANNOT_TELL

NUMBER = re.compile(r"(?<![\w=])\d[\d,]*(?:\.\d+)?")
SECTION = re.compile(r"(?:Theorem|Lemma|Remark|[Ss]ection) \w+\.?\d*")
SENTENCE_END = re.compile(r"[.?](?:\s|$)")
VERDICT_WORD = re.compile(r"^(?:Yes|No|Not here)\. ")
STEP = {"truth": "step(d=1)", "sizes": [64, 256, 1024, 4096], "datasets": 60}


@pytest.mark.parametrize("name", STUDIES.entries)
def test_a_shipped_answer_is_short_and_its_table_is_small(name):
    study = STUDIES.load(name).presets()[0]
    result = study.summarize(Run(study.plan(), Store.from_environment()).done)
    assert len(NUMBER.findall(SECTION.sub("", result.answer))) <= 3
    assert 1 <= len(SENTENCE_END.findall(VERDICT_WORD.sub("", result.answer))) <= 2
    assert not re.search(r"[-−]0\.0+\b|\bnan\b|\b1 \w+s\b", result.answer)
    assert 1 <= len(result.numbers) <= 40


# In each case the expected conclusion follows from the settings by the theory, and not from a run.
@pytest.mark.parametrize(
    ("name", "settings", "words"),
    [
        ("priors", {}, "bag of possible truths"),
        ("priors", {"prior": "logistic(sd=0.01)"}, "made up its mind"),
        ("posterior", {}, "within its doubt"),
        ("posterior", {"n": 0}, "With no rows"),
        ("posterior", {"n": 1}, "after 1 row is"),
        ("posterior", {"prior": "logistic", "truth": "sine(d=1, frequency=4)", "n": 500}, "surer than it should be"),
        ("factorization", {}, "Yes. With no rows"),
        ("factorization", {"shift": 0, "datasets": 5}, "Not under this prior"),
        ("factorization", {"sizes": [16], "datasets": 3}, CANNOT_TELL),
        ("optimality", {}, "No rival here beats the PPD"),
        ("optimality", {"champion": "constant", "predictors": ["ppd(gp)"], "sizes": [32]}, "In this run, yes"),
        ("optimality", {"predictors": ["small_pfn(prior=gp)"], "sizes": [2], "datasets": 3}, CANNOT_TELL),
        ("convergence", {}, "and not the truth"),
        ("convergence", {"truth": "linear(d=1)"}, "It learns the truth"),
        ("convergence", {"predictors": ["constant"], "datasets": 3}, "is not closing in"),
        ("convergence", {"sizes": [16], "datasets": 3}, CANNOT_TELL),
        ("approximation", {}, "that gap grows"),
        ("approximation", {"sizes": [2, 8]}, "At n = 8, the log loss"),
        ("approximation", {"datasets": 3}, CANNOT_TELL),
        ("training", {}, "Yes. In 600 steps"),
        ("size_prior", {}, "Yes."),
        ("size_prior", {"datasets": 5}, CANNOT_TELL),
        ("monte_carlo", {}, "halve that error"),
        ("monte_carlo", {"datasets": 3}, CANNOT_TELL),
        ("decomposition", {"predictor": "constant", "datasets": 3}, "mostly bias"),
        ("decomposition", {"predictor": "knn(k=1)", "truth": "sine(d=1)", "query": 0}, "mostly variance"),
        ("decomposition", {"sizes": [32], "datasets": 3}, CANNOT_TELL),
        ("symmetry", {}, "cuts its variance"),
        ("symmetry", {"predictor": "window(bandwidth=0.5)", "datasets": 5}, "changes no prediction"),
        ("symmetry", {"orders": 1, "datasets": 10}, f"{CANNOT_TELL} whether averaging over 1 random order lowers"),
        ("windows", {}, "Yes."),
        ("windows", {"stretch": 0.1, "sizes": [2048], "datasets": 30}, "Not here."),
        ("trees", {}, "No. Even with endless data"),
        ("trees", {"truth": "step(d=1)", "split_at": [0], "sizes": [16], "datasets": 3}, "Only by luck"),
        ("attention", {}, "No. No head"),
        ("attention", {"query": 3}, "Here one head does"),
        ("attention", {"n": 5}, CANNOT_TELL),
        ("attention_limit", {}, "have arrived there"),
        ("attention_limit", {"predictor": "constant", "sizes": [16, 64], "datasets": 3}, "have not arrived there"),
        ("attention_limit", {"sizes": [16, 64], "datasets": 3}, CANNOT_TELL),
        ("deep_attention", {}, "does not close in"),
        ("deep_attention", {"sizes": [32]}, CANNOT_TELL),
        ("deep_attention", {"radius": 100, "sizes": [8, 16], "datasets": 3}, CANNOT_TELL),
        ("diagnosis", {"family": "line"}, "(it is realizable), and its loss has one bowl"),
        ("diagnosis", {"family": "square"}, "(it is singular)"),
        ("diagnosis", {"family": "line(variance=2)"}, "(it is unrealizable)"),
        ("diagnosis", {"family": "circle"}, "give different distributions"),
        ("observables", {"n": 100}, "Here that works"),
        ("observables", {"n": 1, "family": "normal_mean(prior_sd=100)"}, "With 1 row that works poorly"),
        ("asymptotics", {"families": ["line", "square"]}, "0.25 for the “square” model and 0.50 for the “line”"),
        ("asymptotics", {"families": ["circle"]}, "more slowly"),
        ("asymptotics", {"families": ["line"], "sizes": [16]}, CANNOT_TELL),
        ("coherence", {}, "No. Small PFN"),
        ("coherence", {"predictors": ["ppd(histogram)"]}, "keeps all three laws"),
        ("coherence", {"predictors": ["pfn"]}, "is no surer when every row is given twice"),
        ("coherence", {"prior": "gp", "predictors": ["ppd(gp)"], "n": 4, "datasets": 3}, CANNOT_TELL),
        ("remote_points", {"predictors": ["window(1)", "knn(k=25)"], **STEP}, "has less bias than"),
        ("bias_variance", {"predictors": ["window(1, scaling=shrinking)"], **STEP}, "its bias keeps falling"),
        ("coverage", {"predictors": "knn", "sizes": [20], "datasets": 3, "control_datasets": 100}, "even an exact"),
        ("bias_variance", {"predictors": ["pfn"]}, "keeps falling, and its bias levels off"),
        ("bias_variance", {"predictors": ["pfn"], "sizes": [50]}, CANNOT_TELL),
        ("bias_variance", {"predictors": ["window(bandwidth=1)"], **STEP}, "the bias of Window 1 levels off"),
        ("bias_variance", {"predictors": ["constant", "knn(k=25)"], **STEP}, "the squared error falls to"),
        ("bias_variance", {"predictors": ["knn(k=25)", "constant"], **STEP}, "No other predictor"),
    ],
)
def test_the_answer_follows_the_conclusion(name, settings, words):
    assert words in pfnviz.run(name, **settings).answer


def test_before_its_first_step_training_cannot_tell():
    study = STUDIES.load("training")()
    done = Run(study.plan(), Store.from_environment()).done
    first_snapshot = {label: {key: values[:1] for key, values in arrays.items()} for label, arrays in done.items()}
    assert study.summarize(first_snapshot).answer.startswith(CANNOT_TELL)
