#!/usr/bin/env python3
"""Records what the real components do, to standard output. docs/recording.md has the details."""

from __future__ import annotations

import argparse
import json
from itertools import groupby
from pathlib import Path
from random import Random

import cloud
import cluster_autoscaler
import decisions
import evictions
import group_cases
import karpenter
import live
import pod_autoscaler
import pool_cases
import releases
import schema
import sessions
import speed
import stories
from lab import STATUS_CONTROLLERS, control_plane
from objects import Object


def emit(name: str, objects: list[Object], expect: Object) -> None:
    case = {"name": name, "expect": expect, "objects": objects}
    print(json.dumps(case, separators=(",", ":")), flush=True)


def draws(args: argparse.Namespace) -> list[tuple[str, int, Random]]:
    return [(family, seed, Random(f"{family}{seed}"))
            for family in args.families for seed in range(args.first, args.first + args.count)]


def record_decisions(args: argparse.Namespace) -> None:
    with control_plane() as lab, lab.controllers(STATUS_CONTROLLERS):
        for family, seed, rng in draws(args):
            objects = decisions.generate(family, rng)
            emit(f"decisions/{family}/{seed}", objects, decisions.record(lab, objects))


def record_evictions(args: argparse.Namespace) -> None:
    with control_plane() as lab:
        for family, seed, rng in draws(args):
            objects = evictions.generate(family, rng)
            if expect := evictions.record(lab, objects):
                emit(f"evictions/{family}/{seed}", objects, expect)


def record_stories(args: argparse.Namespace) -> None:
    """Stories in a row that ask for the same admission plugins share a control plane."""
    for plugins, paths in groupby(args.files, lambda path: stories.admission_plugins(stories.read(path))):
        with stories.stage(plugins) as (lab, webhooks):
            for path in paths:
                objects = stories.read(path)
                expect = stories.record(lab, webhooks.objects(objects))
                emit(f"stories/{path.parent.name}/{path.stem}", objects, expect)


def record_live(args: argparse.Namespace) -> None:
    live.isolate()
    for path in args.files:
        objects = stories.read(path)
        emit(f"stories/{path.parent.name}/{path.stem}", objects, live.record(objects, args.runs))


def record_pod_autoscaler(args: argparse.Namespace) -> None:
    all_objects = [stories.read(path) for path in args.files]
    recorded = pod_autoscaler.record(all_objects)
    for path, objects, expect in zip(args.files, all_objects, recorded, strict=True):
        emit(f"pod-autoscaler/{path.stem}", objects, expect)


def record_cluster_autoscaler(args: argparse.Namespace) -> None:
    live.isolate()
    with cloud.stage() as lab:
        for family, seed, rng in draws(args):
            objects = group_cases.generate(family, rng)
            runs = [cluster_autoscaler.play(lab, objects) for _ in range(stories.RUNS)]
            emit(f"cluster-autoscaler/{family}/{seed}", objects, stories.agreed(objects, runs))


def record_karpenter(args: argparse.Namespace) -> None:
    live.isolate()
    with cloud.stage() as lab:
        karpenter.install(lab)
        for family, seed, rng in draws(args):
            objects = pool_cases.generate(family, rng)
            runs = [karpenter.play(lab, objects) for _ in range(stories.RUNS)]
            emit(f"karpenter/{family}/{seed}", objects, stories.agreed(objects, runs))


def record_again(args: argparse.Namespace) -> None:
    if args.live:
        live.isolate()
    for line in releases.again(args.patterns, args.live):
        print(json.dumps(line, separators=(",", ":")), flush=True)


def record_kubectl(args: argparse.Namespace) -> None:
    with control_plane() as lab:
        for line in sessions.record(lab, args.file):
            print(json.dumps(line, separators=(",", ":")), flush=True)


def record_dump(args: argparse.Namespace) -> None:
    with control_plane() as lab:
        print(sessions.dump(lab, args.file), end="")


def record_schema(_: argparse.Namespace) -> None:
    with control_plane() as lab:
        print(*schema.schema_lines(lab), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/record", description=__doc__)
    suites = parser.add_subparsers(required=True)
    for name, about, families, recorder in (
        ("decisions", "the scheduler's verdicts", list(decisions.FAMILIES), record_decisions),
        ("evictions", "the descheduler's evictions", list(evictions.FAMILIES), record_evictions),
        ("cluster-autoscaler", "its nodes and events", list(group_cases.FAMILIES), record_cluster_autoscaler),
        ("karpenter", "its nodes and events", list(pool_cases.FAMILIES), record_karpenter),
    ):
        suite = suites.add_parser(name, help=f"{about} on random clusters")
        suite.add_argument("first", type=int, help="first seed")
        suite.add_argument("count", type=int, help="cases a family")
        suite.add_argument("--families", nargs="+", choices=families, default=families)
        suite.set_defaults(recorder=recorder)
    suite = suites.add_parser("stories", help="the end state of scenarios")
    suite.add_argument("files", type=Path, nargs="+")
    suite.set_defaults(recorder=record_stories)
    suite = suites.add_parser("live", help="the same in real time, with real kubelets")
    suite.add_argument("files", type=Path, nargs="+")
    suite.add_argument("--runs", type=int, default=stories.RUNS, help="1 is only for a first look")
    suite.set_defaults(recorder=record_live)
    suite = suites.add_parser("pod-autoscaler", help="stories about the HorizontalPodAutoscaler")
    suite.add_argument("files", type=Path, nargs="+")
    suite.set_defaults(recorder=record_pod_autoscaler)
    suite = suites.add_parser("again", help="how kept decisions and stories differ on another release")
    suite.add_argument("patterns", nargs="+", help="of names, such as 'decisions/*/?' or 'stories/core/*'")
    suite.add_argument("--live", action="store_true", help="for stories that were recorded with `live`")
    suite.set_defaults(recorder=record_again)
    for name, about, recorder in (
        ("kubectl", "kubectl's output for each step of a scenario", record_kubectl),
        ("dump", "`kubectl get -A -o yaml` after a scenario", record_dump),
    ):
        suite = suites.add_parser(name, help=about)
        suite.add_argument("file", type=Path)
        suite.set_defaults(recorder=recorder)
    suites.add_parser("schema", help="field names and types").set_defaults(recorder=record_schema)
    suite = suites.add_parser("speed", help="podyard's speed beside the real scheduler's")
    suite.add_argument("podyard", help="the binary")
    suite.add_argument("--skip-real", action="store_true")
    suite.set_defaults(recorder=lambda args: speed.report(args.podyard, not args.skip_real))
    args = parser.parse_args()
    args.recorder(args)


if __name__ == "__main__":
    main()
