"""Builds and starts what the benchmarks measure. Everything listens on loopback."""

import argparse
import base64
import http.client
import json
import os
import resource
import socket
import subprocess
import tempfile
import time
import urllib.parse
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

Json = dict[str, Any]
ROOT = Path(__file__).resolve().parent.parent
DATABASES = ("sqlite", "postgres")


class Api:
    def __init__(self, address: str, token: str) -> None:
        self.address, self.token = address, token

    def request(self, method: str, path: str, body: str | None, headers: dict[str, str]) -> tuple[str, str]:
        """Answers the body and any cookie. Anything but a 2xx or a redirect raises."""
        connection = http.client.HTTPConnection(self.address)
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        text = reply.read().decode()
        connection.close()
        if reply.status >= 400:
            raise RuntimeError(f"{method} {path} answered {reply.status}: {text[:300]}")
        return text, reply.getheader("set-cookie", "").split(";")[0]

    def call(self, path: str, body: Json | None = None, token: str | None = None, method: str = "POST") -> Json:
        headers = {"authorization": f"Bearer {token or self.token}", "content-type": "application/json"}
        answer: Json = json.loads(self.request(method, path, None if body is None else json.dumps(body), headers)[0])
        return answer

    def follow(self, link: str, **fields: str) -> str:
        """Redeems a link, and answers the session's cookie."""
        form = urllib.parse.urlencode({"token": link.strip().rsplit("/", 1)[1], **fields})
        return self.request("POST", "/console/redeem_link", form, {})[1]


def free_address() -> str:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return f"127.0.0.1:{probe.getsockname()[1]}"


def memory_mb(pid: int, measure: str) -> int:
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[measure].split()[0]) // 1024


def peak_memory_mb(pid: int) -> int:
    return memory_mb(pid, "VmHWM")


def default_settings(folder: Path) -> dict[str, str]:
    """The environment of an installation in `folder`: the defaults, but for allowing loopback targets."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("SPILE_")}
    return env | {"SPILE_DATA_DIR": str(folder), "SPILE_ALLOW_TARGETS": "127.0.0.1", "SPILE_LOG": "error"}


def print_table(head: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in [head, ["---"] * len(head), *rows]:
        print("| " + " | ".join(str(cell) for cell in row) + " |")
    print(flush=True)


def options(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--postgres", metavar="URL", help="a server on which this user may create databases")
    parser.add_argument("--only", choices=DATABASES, help="just this database")
    parser.add_argument("--binaries", type=Path, help="a folder with spile, yardstick and ledger, in place of building")
    return parser


class Rig:
    def __init__(self, given: argparse.Namespace) -> None:
        hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
        self.postgres: str | None = given.postgres
        self.databases = [name for name in DATABASES[: 2 if self.postgres else 1] if given.only in (None, name)]
        if not given.binaries:
            subprocess.run(["cargo", "build", "--release", "-p", "spile", "-p", "spile-bench"], cwd=ROOT, check=True)
        self.binaries: Path = (given.binaries or ROOT / "target/release").resolve()

    def run(self, program: str, *arguments: str, env: dict[str, str] | None = None, stdin: str | None = None) -> str:
        command = [str(self.binaries / program), *arguments]
        done = subprocess.run(command, env=env, input=stdin, capture_output=True, text=True, check=False)
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stderr}")
        return done.stdout

    def yardstick(self, plan: Json) -> Json:
        report: Json = json.loads(self.run("yardstick", stdin=json.dumps(plan)))
        return report

    @contextmanager
    def start(self, program: str, *arguments: str, env: dict[str, str] | None, address: str) -> Iterator[int]:
        """Yields the process's id once `address` takes connections."""
        process = subprocess.Popen([str(self.binaries / program), *arguments], env=env, stdout=subprocess.DEVNULL)
        try:
            while process.poll() is None:
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", int(address.split(":")[1]))) == 0:
                        break
                time.sleep(0.002)
            yield process.pid
        finally:
            process.terminate()
            process.wait()

    @contextmanager
    def installation(self, database: str) -> Iterator[dict[str, str]]:
        """Yields the environment of a new installation."""
        with tempfile.TemporaryDirectory(prefix="spile-bench-") as folder:
            env = default_settings(Path(folder))
            if database == "sqlite" or not self.postgres:
                yield env
                return
            name = f"spile_bench_{os.urandom(4).hex()}"
            url = urllib.parse.urlsplit(self.postgres)._replace(path=name).geturl()
            subprocess.run(["psql", "-qX", self.postgres, "-c", f"CREATE DATABASE {name}"], check=True)
            try:
                yield env | {"SPILE_DATABASE_URL": url, "SPILE_SECRET_KEY": base64.b64encode(os.urandom(32)).decode()}
            finally:
                subprocess.run(["psql", "-qX", self.postgres, "-c", f"DROP DATABASE {name} (FORCE)"], check=True)

    @contextmanager
    def serve(self, env: dict[str, str]) -> Iterator[tuple[Api, int]]:
        """Yields a node's platform API, and its process id."""
        api = Api(free_address(), self.run("spile", "platform-key", "create", env=env).strip())
        with self.start("spile", "serve", "--listen", api.address, env=env, address=api.address) as pid:
            api.request("GET", "/readyz", None, {})
            yield api, pid
