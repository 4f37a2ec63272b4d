"""Section 2.3: pre-train a small network, live."""

import secrets

import streamlit as st

from pfnviz.studies.training.training import LiveTraining
from pfnviz.ui import address, blocks, controls, lesson, pickers
from pfnviz.ui.lesson import Try

RUNS = 1_000_000  # how many seeds the button chooses among


def reseed() -> None:
    address.write("run", str(secrets.randbelow(RUNS)))


main, more = blocks.begin()
with main:
    st.button("Train a new one", type="primary", on_click=reseed)
    prior = pickers.small_prior(LiveTraining.prior)
    width = controls.stepped("Width of the network", "width", LiveTraining.width, [4, 8, 16, 32, 64])
    layers = controls.stepped("Layers", "layers", LiveTraining.layers, [1, 2, 3, 4])
    max_size = controls.stepped("Largest size in pre-training", "max_size", LiveTraining.max_size, [2, 8, 32, 64, 128])
with more:
    steps = controls.stepped("Steps of training", "steps", LiveTraining.steps, [100, 200, 400, 600, 1000, 2000])
    run = controls.seed("run", "Seed of this run")

study = LiveTraining(prior=prior, steps=steps, width=width, layers=layers, max_size=max_size, seed=run)
blocks.study(
    study,
    learning="**A transformer in pre-training,** over the PPD, which it is never shown",
)

lesson.reading(
    "The broad line is the PPD on one data set, and the blue line is the network's prediction from the same rows. "
    "The thin grey lines are what the network predicted earlier in its pre-training.",
    "The second panel shows the KL divergence between the two, averaged over many data sets. Press *Train a new one* "
    "to watch a network start from random weights.",
)
lesson.try_this(
    Try("Make the network tiny", "The divergence ends higher: the network is too small to imitate.", width=4, layers=1),
    Try(
        "Pre-train on two rows at most",
        "The network is tested on more rows than it ever saw, and stays farther from the PPD.",
        max_size=2,
    ),
    Try("Choose an easier prior", "Logistic curves are simple, so the divergence ends lower.", prior="logistic"),
)
lesson.source(
    "Section 2.3: pre-training",
    r"Each step draws sizes $N$ from the size prior $\Pi_N$, and data sets $\mathcal D_N$ from the prior $\Pi$. The "
    r"network $q_\theta$ predicts the label $Y$ of one more row from its features $X$. Its weights $\theta$ are then "
    "nudged towards a higher value of",
    lesson.formula(r"\mathbb E_{\Pi_N} \mathbb E_\Pi \big[\log q_\theta(Y \mid X, \mathcal D_N)\big]. \tag{3}"),
    "No posterior is ever computed. By Theorem 2.2 the best possible answer is the PPD, so the network moves towards "
    "it.",
)
