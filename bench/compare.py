#!/usr/bin/env python3
"""Runs the standard workloads on a new Spile, and on a Svix server if one is given, and prints the ratios.

Each figure is the median of the runs. It exits 1 if a delivery of Spile's is missing or duplicated.
"""

import statistics
import sys

from rig import Json, Rig, options, peak_memory_mb, print_table
from workloads import WORKLOADS, Direct, Server, Spile, Svix, plan


def figure(name: str, reports: list[Json]) -> float:
    return float(statistics.median(report["p99_ms" if WORKLOADS[name].rate else "per_second"] for report in reports))


def measure(rig: Rig, server: Server, name: str, scale: float, runs: int) -> list[Json]:
    reports = [rig.yardstick(plan(server, WORKLOADS[name], scale)) for _ in range(runs)]
    print(type(server).__name__, name, reports, file=sys.stderr, flush=True)
    return reports


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--svix", metavar="127.0.0.1:PORT", help="a running Svix server that may deliver to loopback")
    parser.add_argument("--svix-token", default="")
    parser.add_argument("--scale", type=float, default=5, help="multiplies Spile's events")
    parser.add_argument("--svix-scale", type=float, default=1)
    parser.add_argument("--runs", type=int, default=3)
    given = parser.parse_args()
    rig, names = Rig(given), given.workloads or list(WORKLOADS)

    direct = figure("single", measure(rig, Direct("", ""), "single", given.scale, given.runs))
    ours: dict[str, dict[str, tuple[float, int]]] = {name: {} for name in names}
    faults = 0
    for database in rig.databases:
        for name in names:
            with rig.installation(database) as env, rig.serve(env) as (api, pid):
                reports = measure(rig, Spile(api.address, api.token), name, given.scale, given.runs)
                ours[name][database] = (figure(name, reports), peak_memory_mb(pid))
            faults += sum(report["missing"] + report["duplicates"] for report in reports)

    rows = []
    for name in names:
        paced, theirs = WORKLOADS[name].rate is not None, None
        if given.svix:
            theirs = figure(name, measure(rig, Svix(given.svix, given.svix_token), name, given.svix_scale, given.runs))
        form = "{:,.1f} ms" if paced else "{:,.0f}"
        cells = [f"`{name}`" + (", p99" if paced else ""), form.format(theirs) if theirs else ""]
        for value, memory in ours[name].values():
            ratio = f" ({theirs / value if paced else value / theirs:,.1f}×)" if theirs else ""
            cells.append(f"{form.format(value)}{ratio}, {memory} MB")
        rows.append(cells)
    print(f"With no server between them, the publisher and the receiver reach {direct:,.0f} a second.\n")
    print_table(["workload", "Svix", *rig.databases], rows)
    if faults:
        sys.exit(f"{faults} deliveries were missing or duplicated")


if __name__ == "__main__":
    main()
