#!/usr/bin/env python3
"""Strains a node, and prints what that does to its memory and to another app's latency.

The strains: a dead endpoint's backlog, 500 hanging endpoints, twice the load that it can commit, and large input.
"""

import asyncio
import json
import socket
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

from rig import Api, Json, Rig, memory_mb, options, peak_memory_mb, print_table
from wide import median_ms
from workloads import Spile, order_data, p99

Rows = list[tuple[str, str]]
BATCH = "/platform/v1/events/batch"
MIB = 1 << 20
# Their unanswered requests are more than the writer's queue holds.
CONNECTIONS, EVENTS_A_REQUEST = 2000, 40


def beside(rig: Rig, server: Spile, pid: int, scale: float, name: str, strain: Callable[[], object]) -> Rows:
    usual = [p99(rig, server, scale) for _ in range(3)]
    strain()
    # The publishing is over, and its last checkpoint too.
    time.sleep(3 * scale)
    strained = [p99(rig, server, scale) for _ in range(3)]
    return [(name, f"p99 {', '.join(usual)} before; {', '.join(strained)} beside it; {peak_memory_mb(pid)} MB")]


def backlog(rig: Rig, server: Spile, pid: int, scale: float, endpoints: int, deliveries: int, hangs: bool) -> Rows:
    # Bound, so that the port is nobody else's. One that listens and never accepts hangs; the other refuses.
    with socket.socket() as receiver:
        receiver.bind(("127.0.0.1", 0))
        if hangs:
            receiver.listen(4096)
        event = server.add_app([f"http://127.0.0.1:{receiver.getsockname()[1]}/"] * endpoints, order_data(250))[1]
        events = max(1, int(deliveries * scale) // endpoints)

        def publish() -> None:
            for done in range(0, events, 1000):
                server.call(BATCH, {"events": [event] * min(1000, events - done)})

        name = f"{events * endpoints:,} deliveries for {endpoints} that {'hang' if hangs else 'refuse'}"
        return beside(rig, server, pid, scale, name, publish)


async def offer(server: Api, body: bytes, connections: int, rate: float, seconds: float) -> Counter[str]:
    """Offers `rate` requests a second, or as many as the connections can carry. Counts the answers."""
    head = f"POST {BATCH} HTTP/1.1\r\nauthorization: Bearer {server.token}\r\ncontent-length: {len(body)}\r\n\r\n"
    answers: Counter[str] = Counter()
    began, due = time.monotonic(), 0

    async def send() -> None:
        nonlocal due
        reader, writer = await asyncio.open_connection(*server.address.split(":"))
        while max(due / rate, time.monotonic() - began) < seconds:
            due += 1
            await asyncio.sleep(began + due / rate - time.monotonic())
            writer.write(head.encode() + body)
            lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().strip().split("\r\n")
            headers = dict(line.split(": ", 1) for line in lines[1:])
            await reader.readexactly(int(headers["content-length"]))
            answers[lines[0].split()[1] + (" with Retry-After" if "retry-after" in headers else "")] += 1
        writer.close()

    await asyncio.gather(*(send() for _ in range(connections)))
    return answers


async def overload(server: Spile, pid: int, seconds: float) -> Rows:
    event = server.add_app([], order_data(250))[1]
    body, probe = json.dumps({"events": [event] * EVENTS_A_REQUEST}).encode(), min(seconds, 10)
    capacity = (await offer(server, body, 32, 1e9, probe))["202"] / probe
    load = asyncio.create_task(offer(server, body, min(CONNECTIONS, int(capacity * seconds)), 2 * capacity, seconds))
    memory = []
    for _ in range(5):
        await asyncio.sleep(seconds / 5)
        memory.append(memory_mb(pid, "VmRSS"))
    name = f"twice {capacity * EVENTS_A_REQUEST:,.0f} events a second, for {seconds:.0f} s"
    return [(name, f"{dict(await load)}; {memory} MB as it went on, {peak_memory_mb(pid)} MB at most")]


def sizes(server: Spile, pid: int) -> Rows:
    event = server.add_app([], {})[1]
    organization = {"organization_id": server.organization, "name": "Corner", "environment": "live"}
    menu = f"/platform/v1/locations/{server.call('/platform/v1/locations', organization)['id']}/menu"

    def items(size: int) -> Json:
        return {"items": [{"id": f"{n:020}", "name": "x" * 40, "price": 1} for n in range(size // 100)]}

    def send(method: str, path: str, body: str, is_refused: bool) -> None:
        try:
            server.request(method, path, body, {"authorization": f"Bearer {server.token}"})
        except RuntimeError as refusal:
            if not (is_refused and "answered 413" in str(refusal)):
                raise
        else:
            assert not is_refused, f"{path} took {len(body)} bytes"

    inputs: list[tuple[str, str, str, int, Callable[[int], Json]]] = [
        ("an event", "POST", "/platform/v1/events", MIB, lambda size: event | {"data": order_data(size)}),
        ("a batch", "POST", BATCH, 16 * MIB, lambda size: {"events": [event | {"data": order_data(size // 20)}] * 20}),
        ("a menu", "PUT", menu, 4 * MIB, items),
    ]
    rows = []
    for name, method, path, limit, make in inputs:
        times = [
            median_ms(partial(send, method, path, json.dumps(make(int(limit * share))), share > 1))
            for share in (0.07, 0.7, 4)
        ]
        rows.append((f"{name} at 7%, 70% and 400% of its limit", ", ".join(f"{ms:.1f} ms" for ms in times)))
    return [*rows, ("memory for those", f"{peak_memory_mb(pid)} MB")]


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("strains", nargs="*", metavar="STRAIN", help="dead, hanging, overload, sizes")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the backlogs and the five minutes")
    given = parser.parse_args()
    rig, scale = Rig(given), given.scale
    strains: dict[str, Callable[[Spile, int], Rows]] = {
        "dead": lambda server, pid: backlog(rig, server, pid, scale, 1, 1_000_000, hangs=False),
        "hanging": lambda server, pid: backlog(rig, server, pid, scale, 500, 500_000, hangs=True),
        "overload": lambda server, pid: asyncio.run(overload(server, pid, 300 * scale)),
        "sizes": sizes,
    }
    for database in rig.databases:
        rows: Rows = []
        for name in given.strains or strains:
            with rig.installation(database) as env, rig.serve(env) as (api, pid):
                rows += strains[name](Spile(api.address, api.token), pid)
        print_table([database, ""], rows)


if __name__ == "__main__":
    main()
