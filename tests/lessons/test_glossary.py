import re

from pfnviz.lessons.glossary import explain_markdown, explain_text


def explained(markdown):
    return re.findall(r'">([^<]*)</span>', markdown)


def test_each_term_is_explained_once_and_the_longer_of_two_wins():
    text = "The posterior predictive needs a posterior. A layer, a token, a softmax, nearest neighbours, and layers."
    words = ["posterior predictive", "posterior", "layer", "token", "softmax", "nearest neighbours"]
    assert explained(explain_text(text)) == words


def test_formulas_code_and_links_are_left_alone():
    assert explained(explain_markdown(r"$\text{bias}$, `prior`, [query](x) and a truth", set())) == ["truth"]
