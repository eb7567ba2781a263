#!/usr/bin/env python3
"""Runs podyard on recorded cases and lists those where it differs from the real components."""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from facts import Object, cluster_facts, decision_facts, dip_facts, eviction_facts

CASES = Path(__file__).parents[1] / "reference" / "cases"
# The autoscalers' facts are not in a report, so only `cargo test` compares those.
SUITES = ("decisions", "evictions", "stories")


def simulate(podyard: str, objects: list[Object], options: list[str]) -> Object:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"apiVersion": "v1", "kind": "List", "items": objects}, file)
        file.flush()
        run = subprocess.run([podyard, "run", file.name, *options, "-o", "json"],
                             capture_output=True, text=True, timeout=30, check=False)
    if run.returncode:
        raise ValueError(f"exit {run.returncode}: {run.stderr.strip()[-300:]}")
    return dict(json.loads(run.stdout))


def observe(suite: str, report: Object) -> Object:
    descheduled = [e for e in report["evictions"] if e["by"] == "descheduler"]
    if suite == "evictions":
        return eviction_facts(descheduled)
    if suite == "stories":
        facts = cluster_facts(report["objects"], report["steps"])
        return facts | {"evictedCount": len(descheduled)} | dip_facts(report["workloads"])
    decision = next(d for d in report["decisions"] if d["pod"] == "default/probe")
    facts = decision_facts(decision)
    totals = {name: sum(facts["scores"].get(name, {}).values()) for name in facts["feasible"]}
    if totals and totals.get(decision["node"]) != max(totals.values()):
        raise ValueError(f"chose {decision['node']}, which does not have the top score")
    return facts


def differences(podyard: str, case: Object, options: list[str]) -> list[str]:
    if not case["expect"]:
        return ["the case expects nothing"]
    try:
        seen = observe(case["name"].split("/")[0], simulate(podyard, case["objects"], options))
    except (ValueError, LookupError, StopIteration, subprocess.TimeoutExpired) as error:
        return [f"{type(error).__name__}: {error}"]
    return [f"{key}: real {json.dumps(real)}, podyard {json.dumps(seen.get(key))}"
            for key, real in case["expect"].items() if seen.get(key) != real]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("podyard", help="the binary")
    parser.add_argument("prefixes", nargs="*", default=SUITES, help="e.g. decisions/spread")
    parser.add_argument("--cases", type=Path, default=CASES)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--release", default="1.34", help="on which the cases were recorded")
    args = parser.parse_args()
    cases = [json.loads(line) for file in sorted(args.cases.glob("*.jsonl"))
             for line in file.read_text().splitlines()]
    cases = [case for case in cases if case["name"].startswith(tuple(args.prefixes))]
    total: Counter[str] = Counter()
    agreed: Counter[str] = Counter()
    for case in cases:
        family = case["name"].rsplit("/", 1)[0]
        found = differences(args.podyard, case, ["--seed", str(args.seed), "--release", args.release])
        total[family] += 1
        agreed[family] += not found
        if found:
            print(case["name"], *found, sep="\n  ")
    for family in total:
        print(f"{family}: {agreed[family]}/{total[family]}")
    print(f"{agreed.total()} of {total.total()} cases agree")
    return 0 if cases and agreed == total else 1


if __name__ == "__main__":
    sys.exit(main())
