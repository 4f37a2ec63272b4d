"""The verdicts of `pfnviz check` over seeds: `python -m benchmarks.seeds`.

By default each claim gets ten seeds, and those that use the rule `k=script` get one.
"""

import argparse
from collections import Counter, defaultdict

from pfnviz.api.studies import complete
from pfnviz.engine.executors import Executor
from pfnviz.stats.verdicts import VERDICTS
from pfnviz.studies.claims.claim import Claim
from pfnviz.studies.claims.claims import all_claims


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims", nargs="*", help="the beginnings of the claims' names (default: all)")
    parser.add_argument("--seeds", type=int, default=10, help="how many seeds, from 0 on")
    parser.add_argument("--script-seeds", type=int, default=1, help="the same for k=script, at 13 core-minutes each")
    parser.add_argument("--workers", type=int, default=2)
    arguments = parser.parse_args()

    def is_wanted(claim: Claim, seed: int) -> bool:
        seeds = arguments.script_seeds if "k=script" in claim.link else arguments.seeds
        return seed < seeds and claim.name.startswith(tuple(arguments.claims) or "")

    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for seed in range(max(arguments.seeds, arguments.script_seeds)):
        for claim in all_claims(seed):
            if is_wanted(claim, seed):
                result = complete(claim.study, executor=Executor(arguments.workers))
                counts[claim.name][claim.judge(result._study_result).verdict] += 1

    print("claim", "seeds", *VERDICTS, sep=" | ")
    for name, verdicts in counts.items():
        print(name, verdicts.total(), *(verdicts[verdict] for verdict in VERDICTS), sep=" | ")


if __name__ == "__main__":
    main()
