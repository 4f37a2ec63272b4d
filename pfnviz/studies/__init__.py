"""Studies: frozen settings in, a frozen result out."""

from pfnviz.specs import Registry
from pfnviz.studies.base import Study

STUDIES: Registry[Study] = Registry(
    "study",
    "bias_variance",
    {
        "bias_variance": "pfnviz.studies.error.bias_variance:BiasVariance",
        "playground": "pfnviz.studies.playground.playground:Playground",
        "localization": "pfnviz.studies.localizing.localization:Localization",
        "priors": "pfnviz.studies.bayes.priors:Priors",
        "posterior": "pfnviz.studies.bayes.posterior:PosteriorPredictive",
        "convergence": "pfnviz.studies.bayes.convergence:Convergence",
        "optimality": "pfnviz.studies.bayes.optimality:Optimality",
        "factorization": "pfnviz.studies.bayes.factorization:Factorization",
        "approximation": "pfnviz.studies.training.approximation:Approximation",
        "training": "pfnviz.studies.training.training:LiveTraining",
        "size_prior": "pfnviz.studies.training.size_prior:SizePrior",
        "monte_carlo": "pfnviz.studies.training.monte_carlo:MonteCarlo",
        "decomposition": "pfnviz.studies.error.decomposition:Decomposition",
        "symmetry": "pfnviz.studies.error.symmetry:Symmetry",
        "sensitivity": "pfnviz.studies.error.sensitivity:Sensitivity",
        "locality": "pfnviz.studies.error.locality:Locality",
        "trade_off": "pfnviz.studies.error.trade_off:TradeOff",
        "remote_points": "pfnviz.studies.localizing.remote_points:RemotePoints",
        "windows": "pfnviz.studies.learners.windows:Windows",
        "trees": "pfnviz.studies.learners.trees:Trees",
        "attention": "pfnviz.studies.learners.attention:AttentionWeights",
        "attention_limit": "pfnviz.studies.learners.attention_limit:AttentionLimit",
        "deep_attention": "pfnviz.studies.learners.deep_attention:DeepAttention",
        "remedies": "pfnviz.studies.localizing.remedies:Remedies",
        "boosting": "pfnviz.studies.localizing.boosting:Boosting",
        "coverage": "pfnviz.studies.localizing.coverage:Coverage",
        "diagnosis": "pfnviz.studies.watanabe.diagnosis:Diagnosis",
        "observables": "pfnviz.studies.watanabe.observables:ObservablesStudy",
        "asymptotics": "pfnviz.studies.watanabe.asymptotics:Asymptotics",
        "coherence": "pfnviz.studies.watanabe.coherence:Coherence",
        "audit": "pfnviz.studies.audit.audit:Audit",
        "evaluation": "pfnviz.studies.evaluation.evaluation:Evaluation",
        "claims": "pfnviz.studies.claims.claims:Claims",
    },
)
