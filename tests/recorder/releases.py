"""Records the kept cases again on another release, and says how each differs."""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import decisions
import live
import sessions
import stories
from facts import masked_lines
from lab import STATUS_CONTROLLERS, control_plane
from objects import Object

CASES = Path(__file__).parents[1] / "reference" / "cases"
AGE = re.compile(r"\b(\d+m)?\d+s\b")


def kept_cases(patterns: list[str]) -> list[Object]:
    cases = [json.loads(line) for file in sorted(CASES.glob("*.jsonl"))
             for line in file.read_text().splitlines()]
    return [case for case in cases if any(Path(case["name"]).match(pattern) for pattern in patterns)]


def compared(case: Object, facts: Object) -> Object:
    """A fact that this release's recording lacks is null."""
    kept = case["expect"]
    differs = {key: facts.get(key) for key in kept | facts if facts.get(key) != kept.get(key)}
    return {"name": case["name"], "differs": differs}


def decisions_again(cases: list[Object]) -> Iterator[Object]:
    with control_plane() as lab, lab.controllers(STATUS_CONTROLLERS):
        for case in cases:
            try:
                yield compared(case, decisions.record(lab, case["objects"]))
            except TimeoutError as awaited:
                print(f"{case['name']} ended without {awaited}", file=sys.stderr)


def story_again(case: Object, runs: Iterator[Object]) -> Object:
    """One run is enough to agree. A difference must show in two, or the fact is left out."""
    first = stories.agreed(case["objects"], [next(runs)])
    if all(first.get(key) == value for key, value in case["expect"].items()):
        return compared(case, case["expect"])
    both = stories.agreed(case["objects"], [first, next(runs)])
    # The older cases do not hold what their steps printed, so that is no difference.
    unkept = {key for key in both if key.startswith(("errors ", "output "))} - case["expect"].keys()
    return compared(case, {key: fact for key, fact in both.items() if key not in unkept})


def stories_again(cases: list[Object]) -> Iterator[Object]:
    for plugins, group in groupby(cases, lambda case: stories.admission_plugins(case["objects"])):
        with stories.stage(plugins) as (lab, webhooks):
            for case in group:
                try:
                    yield story_again(case, stories.runs(lab, webhooks.objects(case["objects"])))
                except RuntimeError as refusal:
                    print(f"{case['name']} cannot be played: {refusal}", file=sys.stderr)


def result_of(step: Object) -> Object:
    return {key: step[key] for key in ("exitCode", "stdout", "stderr")}


def session_again(path: Path) -> Object:
    """The steps whose result differs by more than generated names and ages, by their places."""
    kept = [json.loads(line) for line in path.with_suffix(".jsonl").read_text().splitlines()]
    with control_plane() as lab:
        fresh = list(sessions.record(lab, path))

    def gist(step: Object) -> list[list[str]]:
        return [masked_lines(AGE.sub("", str(part))) for part in result_of(step).values()]

    differs = {str(place): result_of(step) for place, step in enumerate(fresh[1:], 1)
               if gist(step) != gist(kept[place])}
    return {"name": f"kubectl/{path.stem}", "differs": differs}


def again(patterns: list[str], is_live: bool) -> Iterator[Object]:
    cases = kept_cases(patterns)
    if chosen := [case for case in cases if case["name"].startswith("decisions/")]:
        yield from decisions_again(chosen)
    chosen = [case for case in cases if case["name"].startswith("stories/")]
    if is_live:
        yield from (story_again(case, live.runs(case["objects"])) for case in chosen)
    else:
        yield from stories_again(chosen)
    for pattern in (pattern for pattern in patterns if pattern.startswith("kubectl/")):
        yield from (session_again(path) for path in sorted(CASES.parent.glob(f"{pattern}.yaml")))
