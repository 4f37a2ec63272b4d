"""Run the cases, and count their right, undecided and wrong conclusions."""

import argparse
import math
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.answers import Case, cases_of, parts
from pfnviz.engine.store import Store


def counts(case: Case, seeds: int, store: Store) -> Counter[str]:
    conclusions = [case.conclusion(seed, store) for seed in range(seeds)]
    return Counter(
        "right" if conclusion == case.right else "undecided" if conclusion in case.undecided else "wrong"
        for conclusion in conclusions
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts())
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    print("| Part | Case | Right | Undecided | Wrong |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        store = Store(Path(folder), math.inf, shipped=None)
        for part in arguments.parts:
            for case in cases_of(part):
                seen = counts(case, arguments.seeds, store)
                print(f"| {part} | {case.name} | {seen['right']} | {seen['undecided']} | {seen['wrong']} |", flush=True)


if __name__ == "__main__":
    main()
