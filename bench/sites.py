"""Installations that the fault suite may break: each has its own nodes, its own disk and its own Postgres."""

import base64
import os
import shutil
import signal
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from rig import Rig, default_settings, free_address
from witness import wait_until

ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz"


def event_id(bits: str) -> str:
    number = int(bits.replace("-", ""), 16)
    return "evt_" + "".join(ID_ALPHABET[number >> shift & 31] for shift in range(125, -1, -5))


class Postgres:
    """It listens only on a socket in its folder."""

    def __init__(self, folder: Path) -> None:
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [Path(shutil.which("initdb") or "")]
        self.programs, self.folder = installed[-1].parent, folder
        # Postgres refuses to run as root.
        self.user = "postgres" if os.geteuid() == 0 else None
        if self.user:
            shutil.chown(folder, self.user)
        self.url = f"postgres://postgres@localhost:5432/postgres?host={folder}"
        self.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")
        self.start()

    def run(self, program: str, *arguments: str, check: bool = True) -> bool:
        command = [str(self.programs / program), *arguments, "--pgdata=data"]
        done = subprocess.run(command, cwd=self.folder, user=self.user, stdout=subprocess.DEVNULL, check=check)
        return done.returncode == 0

    def start(self) -> None:
        if not self.run("pg_ctl", "status", check=False):
            self.run("pg_ctl", "start", "--wait", "--log=log", f"--options=-h '' -k {self.folder} -p 5432")

    def stop(self, mode: str) -> None:
        self.run("pg_ctl", "stop", f"--mode={mode}", check=False)


class Node:
    def __init__(self, rig: Rig, env: dict[str, str]) -> None:
        self.rig, self.env, self.address = rig, env, free_address()
        self.start()

    def start(self) -> None:
        command = [str(self.rig.binaries / "spile"), "serve", "--listen", self.address]
        # It inherits Python's ignoring of SIGXFSZ, so a write past a limit on size fails rather than kills.
        self.process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, restore_signals=False)

    def wait_for_start(self) -> None:
        if not (self.process.stdout and self.process.stdout.readline()):
            raise RuntimeError("a node did not start")

    def kill(self) -> None:
        self.process.send_signal(signal.SIGKILL)
        self.process.wait()


class Site:
    def __init__(self, rig: Rig, folder: Path, database: str, nodes: int, settings: dict[str, str]) -> None:
        key = base64.b64encode(os.urandom(32)).decode()
        self.folder, self.env = (
            folder,
            default_settings(folder) | {"SPILE_LOG": "off", "SPILE_SECRET_KEY": key} | settings,
        )
        self.postgres = Postgres(folder) if database == "postgres" else None
        if self.postgres:
            self.env["SPILE_DATABASE_URL"] = self.postgres.url
        self.nodes = [Node(rig, self.env) for _ in range(nodes)]

    def query(self, sql: str) -> list[list[str]]:
        if self.postgres:
            rows = subprocess.check_output(["psql", "-XAtc", sql, self.postgres.url], text=True)
            return [row.split("|") for row in rows.splitlines()]
        with closing(sqlite3.connect(f"file:{self.folder}/spile.db?mode=ro", uri=True)) as file:
            return [[v.hex() if isinstance(v, bytes) else str(v) for v in row] for row in file.execute(sql)]

    def in_flight(self) -> set[tuple[str, str]]:
        """Each event that a node is sending, with the lease that it is sent under."""
        leased = self.query("SELECT event_id, lease FROM queue WHERE lease <> 0")
        return {(event_id(bits), lease) for bits, lease in leased}

    def wait_until_nothing_is_pending(self) -> None:
        wait_until(lambda: not self.query("SELECT 1 FROM queue LIMIT 1"), lambda: "deliveries stay pending")

    def close(self) -> None:
        for node in self.nodes:
            node.kill()
        if self.postgres:
            self.postgres.stop("immediate")
