import pfnviz


def test_every_public_name_resolves():
    assert [getattr(pfnviz, name).__name__ for name in pfnviz.__all__] == pfnviz.__all__


def test_the_architecture_and_repeated_training_are_public():
    assert {"Transformer", "pretrain_runs"} <= set(dir(pfnviz))
