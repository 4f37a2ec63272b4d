"""What is measured of a network on the held-out draws. Importing this does not load torch."""

# The step, the `loss` and perhaps the `gap`, each with `_se`, `_low` and `_high`. A resume file can hold it.
Measurement = dict[str, float]


def describe(measurement: Measurement) -> str:
    """Such as "held-out loss 0.6123 ± 0.0212, gap to Bayes 0.0031 ± 0.0005". A ± gives a 95% interval."""
    parts = []
    for name, words in (("loss", "held-out loss"), ("gap", "gap to Bayes")):
        if name in measurement:
            margin = measurement[f"{name}_high"] - measurement[name]
            parts.append(f"{words} {measurement[name]:.4f} ± {margin:.4f}")
    return ", ".join(parts)
