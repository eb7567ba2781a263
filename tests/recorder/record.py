#!/usr/bin/env python3
"""Records what the real components do, one case a line, to standard output."""

from __future__ import annotations

import argparse
import json
from pathlib import Path
from random import Random

from lab import STATUS_CONTROLLERS, WORKLOAD_CONTROLLERS, control_plane
from objects import Object


def emit(name: str, objects: list[Object], expect: Object) -> None:
    case = {"name": name, "expect": expect, "objects": objects}
    print(json.dumps(case, separators=(",", ":")), flush=True)


def record_decisions(seeds: range) -> None:
    import decisions

    with control_plane() as lab, lab.controllers(STATUS_CONTROLLERS):
        for family in decisions.FAMILIES:
            for seed in seeds:
                objects = decisions.generate(family, Random(f"{family}{seed}"))
                emit(f"decisions/{family}/{seed}", objects, decisions.record(lab, objects))


def record_evictions(seeds: range) -> None:
    import evictions

    with control_plane() as lab:
        for family in evictions.FAMILIES:
            for seed in seeds:
                objects = evictions.generate(family, Random(f"{family}{seed}"))
                if expect := evictions.record(lab, objects):
                    emit(f"evictions/{family}/{seed}", objects, expect)


def record_stories(files: list[Path]) -> None:
    import stories

    with control_plane() as lab, lab.controllers(WORKLOAD_CONTROLLERS + STATUS_CONTROLLERS):
        for path in files:
            objects = stories.read(path)
            emit(f"stories/{path.parent.name}/{path.stem}", objects, stories.record(lab, objects))


def record_schema() -> None:
    import schema

    with control_plane() as lab:
        print(*schema.schema_lines(lab), sep="\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    suites = parser.add_subparsers(dest="suite", required=True)
    for name in ("decisions", "evictions"):
        random_suite = suites.add_parser(name)
        random_suite.add_argument("first", type=int, help="first seed")
        random_suite.add_argument("count", type=int, help="cases a family")
    suites.add_parser("stories").add_argument("files", type=Path, nargs="+")
    suites.add_parser("schema")
    args = parser.parse_args()
    if args.suite == "schema":
        record_schema()
    elif args.suite == "stories":
        record_stories(args.files)
    else:
        recorder = record_decisions if args.suite == "decisions" else record_evictions
        recorder(range(args.first, args.first + args.count))


if __name__ == "__main__":
    main()
