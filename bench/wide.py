#!/usr/bin/env python3
"""Times every list, page and command on a small ledger and on a large one, and prints the medians in ms.

Then, on the large one: `single`, pages under load, a recovery of every event, and offboarding.
"""

import argparse
import itertools
import json
import re
import statistics
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from rig import Api, Json, Rig, free_address, memory_mb, options, print_table
from workloads import WORKLOADS, Spile, p99, plan

Calls = dict[str, Callable[[], object]]
FILTERS = {
    "": "",
    "endpoint": "endpoint={flaky}",
    "rare type": "type=waitlist_entry.seated",
    "failed": "status=failed",
    "pending": "status=pending",
    "no match": "status=failed&type=menu.sync.failed",
    "all three": "endpoint={flaky}&type=waitlist_entry.created&status=failed",
}


def median_ms(call: Callable[[], object]) -> float:
    """Of 15 runs, or of 3 if it is slow."""
    times: list[float] = []
    while len(times) < (3 if sum(times) > 300 else 15):
        began = time.perf_counter()
        call()
        times.append((time.perf_counter() - began) * 1000)
    return statistics.median(times)


class Ledger:
    def __init__(self, rig: Rig, env: dict[str, str], api: Api, ids: Json) -> None:
        self.rig, self.env, self.api, self.ids = rig, env, api, ids
        self.key, self.shop_key = (
            api.call(f"/platform/v1/apps/{ids[app]}/keys", {"environment": "test"})["secret"] for app in ("app", "shop")
        )
        invitee = {"email": "member@example.com", "role": "owner"}
        self.member = api.follow(
            api.call(f"/platform/v1/organizations/{ids['organization']}/sign_in_links", invitee)["url"]
        )
        link = rig.run("spile", "user", "operator-link", env=env)
        self.operator = api.follow(link, email=f"{time.time_ns()}@example.com", password="a benchmark's password")

    def get(self, path: str, key: str | None = None) -> Json:
        return self.api.call(path, None, key or self.key, "GET")

    def page(self, path: str) -> str:
        cookie = self.operator if path.startswith("/admin") else self.member
        return self.api.request("GET", path, None, {"cookie": cookie, "accept": "text/html"})[0]

    def deep(self, path: str) -> str:
        """The URL of the twentieth page."""
        for _ in range(19):
            cursor = re.search(r'href="([^"]*)"[^>]*>Next page', self.page(path))
            path = cursor[1].replace("&amp;", "&") if cursor else path
        return path

    def pages(self) -> Calls:
        ids, hooks = self.ids, f"/developers/{self.ids['app']}/test/webhooks"
        delivery = self.get(f"/v1/webhook_subscriptions/{ids['endpoint']}/deliveries?limit=1")["data"][0]
        paths = {
            "apps": "/developers",
            "endpoints": f"{hooks}/endpoints",
            **{
                f"deliveries {name}": f"{hooks}/deliveries?range=30d&{query.format(**ids)}"
                for name, query in FILTERS.items()
            },
            "deliveries, 24 hours": f"{hooks}/deliveries",
            "deliveries, 100 rows": f"{hooks}/deliveries?range=7d&limit=100",
            "deliveries, page 20": self.deep(f"{hooks}/deliveries?range=30d"),
            "a delivery": f"{hooks}/deliveries?dialog=delivery&id={delivery['id']}",
            "events": f"{hooks}/events?range=30d",
            "events, rare type": f"{hooks}/events?range=30d&type=waitlist_entry.seated",
            "events, page 20": self.deep(f"{hooks}/events?range=30d"),
            "review event": f"{hooks}/events/{delivery['event_id']}",
            "search": f"/search?q={delivery['id']}",
            "guide": f"{hooks}/guide",
            "keys": f"/developers/{ids['app']}/test/keys",
            "test orders": f"/developers/{ids['shop']}/test/test-orders",
            "location settings": f"/locations/{ids['location']}/settings/integrations",
            **{name: f"/organizations/{ids['organization']}/{name}" for name in ("members", "audit")},
            **{f"admin {name}": f"/admin/{name}".rstrip("/") for name in ("", "organizations", "apps", "locations")},
        }
        return {f"page: {name}".strip(): partial(self.page, path) for name, path in paths.items()}

    def api_calls(self) -> Calls:
        ids, subscriptions = self.ids, "/v1/webhook_subscriptions"
        partner = {
            "subscriptions": subscriptions,
            "deliveries": f"{subscriptions}/{ids['endpoint']}/deliveries",
            "deliveries, failed": f"{subscriptions}/{ids['flaky']}/deliveries?status=failed",
            "deliveries, no match": f"{subscriptions}/{ids['endpoint']}/deliveries?kind=replay",
            "events": "/v1/webhook_events",
            "events, rare type": "/v1/webhook_events?type=waitlist_entry.seated",
            "event types": "/v1/webhook_event_types",
        }
        calls: Calls = {f"/v1: {name}": partial(self.get, path) for name, path in partner.items()}
        for query in ("orders", "orders?since=0", "locations"):
            calls[f"/v1: {query}"] = partial(self.get, f"/v1/{query}", self.shop_key)
        for name in ("events", "orders", "apps", "organizations", "locations"):
            calls[f"/platform/v1: {name}"] = partial(self.get, f"/platform/v1/{name}", self.api.token)
        event = {"type": "order.paid", "app_id": ids["shop"], "environment": "live", "data": {"order_id": "1"}}
        calls["publish a batch of 1,000"] = partial(
            self.api.call, "/platform/v1/events/batch", {"events": [event] * 1000}
        )
        orders = itertools.cycle(self.get("/v1/orders", self.shop_key)["data"])
        calls["accept an order"] = lambda: self.api.call(f"/v1/orders/{next(orders)['id']}/accept", {}, self.shop_key)
        for name, of in (("all missed", "lagging"), ("all delivered", "endpoint")):
            preview = {"since": 0, "dry_run": True}
            calls[f"visits all: recovery preview, {name}"] = partial(
                self.api.call, f"{subscriptions}/{ids[of]}/recoveries", preview, self.key
            )
        calls["/metrics"] = partial(
            self.api.request, "GET", "/metrics", None, {"authorization": f"Bearer {self.api.token}"}
        )
        calls["visits all: missing"] = partial(self.get, f"{subscriptions}/{ids['endpoint']}/missing")
        return calls

    def commands(self) -> Calls:
        commands = ("platform-key create", "catalog import commerce", "user operator-link")
        return {f"spile {line}": partial(self.rig.run, "spile", *line.split(), env=self.env) for line in commands}

    def under_load(self, scale: float) -> list[tuple[str, str]]:
        server, pages = Spile(self.api.address, self.api.token), self.pages()
        with ThreadPoolExecutor() as pool:
            load = pool.submit(self.rig.yardstick, plan(server, WORKLOADS["single"], 2 * scale))
            time.sleep(0.3)
            loaded = [
                (f"{name}, during `single`", f"{median_ms(pages[name]):.1f} ms")
                for name in ("page: endpoints", "page: deliveries", "page: events")
            ]
            load.result()
        return loaded

    def recovery(self, pid: int, scale: float) -> list[tuple[str, str]]:
        """`latency` runs beside the whole of it. Both yardsticks are taken before it and after, as machines drift."""
        server, address = Spile(self.api.address, self.api.token), free_address()
        path = f"/v1/webhook_subscriptions/{self.ids['lagging']}"

        def run(workload: str, figure: str, times: int) -> list[float]:
            return [self.rig.yardstick(plan(server, WORKLOADS[workload], scale))[figure] for _ in range(times)]

        single, alone = run("single", "per_second", 2), run("latency", "p99_ms", 3)
        with self.rig.start("ledger", "receive", address.split(":")[1], env=None, address=address):
            self.api.call(path, {"notification_url": f"http://{address}/ok", "status": "enabled"}, self.key, "PATCH")
            job = f"{path}/recoveries/" + self.api.call(f"{path}/recoveries", {"since": 0}, self.key)["id"]
            began, beside, memory = time.perf_counter(), list[float](), list[int]()
            while not beside or self.get(job)["status"] == "running":
                with ThreadPoolExecutor() as pool:
                    span = pool.submit(run, "latency", "p99_ms", 1)
                    while not span.done() and self.get(job)["status"] == "running":
                        time.sleep(0.5)
                    took = time.perf_counter() - began
                    beside += span.result()
                memory.append(memory_mb(pid, "VmRSS"))
            recovered = self.get(job)["succeeded"]
        alone, single = alone + run("latency", "p99_ms", 3), single + run("single", "per_second", 2)

        def spread(figures: list[float], form: str) -> str:
            return f"{statistics.median(figures):{form}} ({min(figures):{form}} to {max(figures):{form}})"

        return [
            ("`single`, a second", spread(single, ",.0f")),
            (
                f"a recovery of {recovered:,} beside `latency`",
                f"{recovered / took:,.0f} a second",
            ),
            ("`latency` p99 in ms, alone", spread(alone, ".1f")),
            ("the same beside the recovery", spread(beside, ".1f")),
            ("memory in MB after each span of it", ", ".join(map(str, memory))),
        ]

    def offboarding(self, scale: float) -> list[tuple[str, str]]:
        server = Spile(self.api.address, self.api.token)
        alone, began = p99(self.rig, server, scale), time.perf_counter()
        job = self.api.call(f"/platform/v1/apps/{self.ids['app']}", None, None, "DELETE")["id"]
        beside = p99(self.rig, server, scale)
        while self.get(f"/platform/v1/erasures/{job}", self.api.token)["status"] == "running":
            time.sleep(0.1)
        return [
            ("offboarding the busy app", f"{time.perf_counter() - began:.1f} s"),
            ("`latency` p99, before it and beside it", f"{alone}, {beside}"),
        ]


def seconds_for(work: Callable[[], object]) -> str:
    began = time.perf_counter()
    work()
    return f"{time.perf_counter() - began:.1f} s"


def upkeep(rig: Rig, env: dict[str, str]) -> list[tuple[str, str]]:
    """The commands that visit all of a stopped SQLite installation."""
    rows = [
        ("spile backup", seconds_for(partial(rig.run, "spile", "backup", f"{env['SPILE_DATA_DIR']}/copy", env=env)))
    ]
    if rig.postgres:
        with rig.installation("postgres") as target:
            copy = partial(rig.run, "spile", "copy", "--to", target["SPILE_DATABASE_URL"], env=env)
            rows.append(("spile copy", seconds_for(copy)))
    return [*rows, ("spile secret-key change", seconds_for(partial(rig.run, "spile", "secret-key", "change", env=env)))]


def measure(rig: Rig, given: argparse.Namespace, database: str) -> None:
    times: list[dict[str, float]] = []
    for size in given.sizes:
        with rig.installation(database) as env:
            size_options = (f"--events={size}", f"--orders={int(size * given.orders)}", f"--seed={given.seed}")
            ids = json.loads(rig.run("ledger", "fill", *size_options, env=env))
            rows = upkeep(rig, env) if database == "sqlite" else []
            if database == "postgres":
                # A month of history has just been written in minutes, which gave autovacuum no time.
                subprocess.run(["psql", "-qX", env["SPILE_DATABASE_URL"], "-c", "VACUUM"], check=True)
            began = time.perf_counter()
            with rig.serve(env) as (api, pid):
                started = {"a command, then start-up": (time.perf_counter() - began) * 1000}
                ledger = Ledger(rig, env, api, ids)
                calls = ledger.pages() | ledger.api_calls() | ledger.commands()
                times.append({name: median_ms(call) for name, call in calls.items()} | started)
                if len(times) == 2:
                    small = times[0]
                    ratios = [
                        (k, f"{small[k]:.1f}", f"{ms:.1f}", f"{ms / small[k]:.1f}×") for k, ms in times[1].items()
                    ]
                    print_table([database, *(f"{size:,}" for size in given.sizes), "ratio"], ratios)
                    rows += ledger.under_load(given.scale) + ledger.recovery(pid, given.scale)
                    rows += ledger.offboarding(given.scale)
            rows.append(("retention deletes what is left", seconds_for(partial(rig.run, "ledger", "prune", env=env))))
            print_table([f"{database}, with {size:,}", ""], rows)


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 1_000_000], help="the busy app's events")
    parser.add_argument("--orders", type=float, default=1, help="orders for each of those events")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=5, help="multiplies the events of `single`")
    given = parser.parse_args()
    rig = Rig(given)
    for database in rig.databases:
        measure(rig, given, database)


if __name__ == "__main__":
    main()
