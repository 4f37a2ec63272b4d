"""Studies: frozen settings in, a frozen outcome out."""

from pfnviz.specs import Registry
from pfnviz.studies.base import Study

STUDIES: Registry[Study] = Registry(
    "study",
    "bias_variance",
    {
        "bias_variance": "pfnviz.studies.bias_variance:BiasVariance",
        "localization": "pfnviz.studies.localization:Localization",
        "priors": "pfnviz.studies.priors:Priors",
        "posterior": "pfnviz.studies.posterior:PosteriorPredictive",
        "convergence": "pfnviz.studies.convergence:Convergence",
        "optimality": "pfnviz.studies.optimality:Optimality",
        "factorization": "pfnviz.studies.factorization:Factorization",
        "approximation": "pfnviz.studies.approximation:Approximation",
        "training": "pfnviz.studies.training:LiveTraining",
        "size_prior": "pfnviz.studies.size_prior:SizePrior",
        "monte_carlo": "pfnviz.studies.monte_carlo:MonteCarlo",
        "decomposition": "pfnviz.studies.decomposition:Decomposition",
        "symmetry": "pfnviz.studies.symmetry:Symmetry",
        "sensitivity": "pfnviz.studies.sensitivity:Sensitivity",
        "locality": "pfnviz.studies.locality:Locality",
        "windows": "pfnviz.studies.windows:Windows",
        "trees": "pfnviz.studies.trees:Trees",
        "attention": "pfnviz.studies.attention:AttentionWeights",
        "attention_limit": "pfnviz.studies.attention_limit:AttentionLimit",
        "deep_attention": "pfnviz.studies.deep_attention:DeepAttention",
        "remedies": "pfnviz.studies.remedies:Remedies",
        "diagnosis": "pfnviz.studies.diagnosis:Diagnosis",
        "observables": "pfnviz.studies.observables:OneDataset",
        "asymptotics": "pfnviz.studies.asymptotics:Asymptotics",
        "coherence": "pfnviz.studies.coherence:Coherence",
        "audit": "pfnviz.studies.audit:Audit",
        "evaluation": "pfnviz.studies.evaluation:Evaluation",
        "claims": "pfnviz.studies.claims:Claims",
    },
)
