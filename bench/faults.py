#!/usr/bin/env python3
"""Breaks the real binary under load, and exits 1 unless every event that got a 202 arrives.

Only an event that was in flight at a fault may arrive twice. It makes its own Postgres.
--long kills 100 times on each database and fills a real disk, a tmpfs, for which it needs root.
"""

import argparse
import random
import resource
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path

from rig import Rig, options, print_table
from sites import Site
from witness import Broken, Witness, wait_until
from workloads import Spile


@dataclass
class Trial:
    site: Site
    witness: Witness
    chance: random.Random
    is_long: bool

    def carry_on(self) -> None:
        self.witness.wait_for_progress(self.chance.randint(20, 300))

    def note_what_is_in_flight(self) -> None:
        self.witness.in_flight |= self.site.in_flight()


def kills(trial: Trial) -> None:
    (node,) = trial.site.nodes
    for _ in range(100 if trial.is_long else 5):
        node.kill()
        trial.note_what_is_in_flight()
        node.start()
        # Some kills fall during start-up.
        if trial.chance.random() < 0.2:
            time.sleep(trial.chance.uniform(0, 0.05))
        else:
            trial.carry_on()


def one_killed_and_one_frozen(trial: Trial) -> None:
    killed, frozen, healthy = trial.site.nodes
    killed.kill()
    frozen.process.send_signal(signal.SIGSTOP)
    held = trial.site.in_flight()
    trial.witness.in_flight |= held
    trial.witness.addresses = [healthy.address]
    wait_until(lambda: not held & trial.site.in_flight(), lambda: "no node takes over")
    frozen.process.send_signal(signal.SIGCONT)
    trial.witness.addresses = [frozen.address]


def postgres_restarts(trial: Trial) -> None:
    assert trial.site.postgres
    for mode in ("fast", "immediate"):
        trial.site.postgres.stop(mode)
        trial.witness.wait_for_refusal()
        trial.site.postgres.start()
        trial.carry_on()


def writes_fail(trial: Trial) -> None:
    pid = trial.site.nodes[0].process.pid
    limits = resource.prlimit(pid, resource.RLIMIT_FSIZE)
    resource.prlimit(pid, resource.RLIMIT_FSIZE, (0, limits[1]))
    trial.witness.wait_for_refusal()
    resource.prlimit(pid, resource.RLIMIT_FSIZE, limits)


def full_disk(trial: Trial) -> None:
    ballast = trial.site.folder / "ballast"
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while True:
            file.write(bytes(1 << 16))
    trial.witness.wait_for_refusal()
    time.sleep(5)
    ballast.unlink()
    if trial.site.postgres:
        # Postgres stops if it cannot write its log, and its own supervisor starts it again.
        trial.site.postgres.start()


Fault = Callable[[Trial], None]
SHORT: list[tuple[str, int, Fault]] = [
    ("sqlite", 1, kills),
    ("sqlite", 1, writes_fail),
    ("postgres", 1, kills),
    ("postgres", 3, one_killed_and_one_frozen),
    ("postgres", 1, postgres_restarts),
]
LONG: list[tuple[str, int, Fault]] = [*SHORT, ("sqlite", 1, full_disk), ("postgres", 1, full_disk)]


def run(rig: Rig, given: argparse.Namespace, database: str, nodes: int, fault: Fault) -> list[object]:
    with ExitStack() as undo:
        folder = Path(undo.enter_context(tempfile.TemporaryDirectory(prefix="spile-faults-")))
        if fault is full_disk:
            subprocess.run(["mount", "-t", "tmpfs", "-o", "size=256m,mode=700", "spile", folder], check=True)
            undo.callback(subprocess.check_call, ["umount", "--lazy", str(folder)])
        site = undo.enter_context(closing(Site(rig, folder, database, nodes, {})))
        for node in site.nodes:
            node.wait_for_start()
        server = Spile(site.nodes[0].address, rig.run("spile", "platform-key", "create", env=site.env).strip())
        witness = Witness(server, [node.address for node in site.nodes], given.seed)
        trial = Trial(site, witness, random.Random(given.seed), given.long)
        trial.carry_on()
        began = time.monotonic()
        fault(trial)
        ended = time.monotonic()
        trial.carry_on()
        witness.stop()
        site.wait_until_nothing_is_pending()
        return [
            *witness.account(),
            len(witness.refusals),
            f"{ended - began:.1f} s",
            f"{time.monotonic() - ended:.1f} s",
        ]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--long", action="store_true")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    rig, rows = Rig(given), []
    for database, nodes, fault in LONG if given.long else SHORT:
        name = f"{database}: {fault.__name__.replace('_', ' ')}"
        if given.only in (None, database):
            try:
                rows.append([name, *run(rig, given, database, nodes, fault)])
            except Broken as broken:
                sys.exit(f"{name}, seed {given.seed}: {broken}")
    print_table(["fault", "accepted", "in flight", "repeated", "503s", "lasted", "then settled in"], rows)


if __name__ == "__main__":
    main()
