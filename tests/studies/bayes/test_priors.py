import pfnviz


def test_draws_do_not_depend_on_the_number_of_rows():
    with_few_rows = pfnviz.run("priors", prior="scm", n=5)
    with_many_rows = pfnviz.run("priors", prior="scm", n=50)
    assert with_few_rows.table.equals(with_many_rows.table)
