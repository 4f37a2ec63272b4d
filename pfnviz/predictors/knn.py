"""Nearest neighbours."""

from dataclasses import dataclass

from pfnviz.arrays import Floats
from pfnviz.predictors.base import Context, Predictor
from pfnviz.predictors.distance import nearest
from pfnviz.predictors.rules import NeighbourRule


@dataclass(frozen=True)
class Knn(NeighbourRule, Predictor):
    """Label frequencies among the k rows nearest to the query."""

    @property
    def title(self) -> str:
        return f"Neighbours, {self.rule_title}"

    def predict(self, context: Context, query: Floats) -> Floats:
        probabilities = context.uniform(query)
        if k := self.neighbours(context.n, context.d):
            for index, labels in enumerate(context.one_hot()):
                for block, rows in nearest(context.x[index], context.y[index], query[index], k):
                    probabilities[index, block] = labels[rows].mean(1)
        return probabilities
