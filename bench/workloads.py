"""The standard workloads, and how each kind of server is set up for them."""

import json
import random
from dataclasses import dataclass
from pathlib import Path

from rig import Api, Json, Rig, free_address

EVENT_TYPE = "yardstick.measured"


@dataclass(frozen=True)
class Workload:
    events: int
    apps: int = 1
    fanout: int = 1
    connections: int = 64
    rate: float | None = None
    answer_ms: int = 0
    payload_bytes: int = 1024
    hanging_backlog: int = 0


WORKLOADS = {
    "single": Workload(events=10_000),
    "tenants": Workload(events=10_000, apps=200),
    "fanout": Workload(events=2_000, fanout=10),
    "slow": Workload(events=10_000, apps=200, answer_ms=250),
    "large": Workload(events=2_000, payload_bytes=32_768),
    "latency": Workload(events=1_000, rate=100),
    "neighbour": Workload(events=1_000, rate=100, hanging_backlog=1_000),
}


class Server(Api):
    def add_app(self, urls: list[str], data: Json) -> tuple[str, Json]:
        """Creates an app with one endpoint a URL; returns the path and body that publish to it."""
        raise NotImplementedError


class Spile(Server):
    def __init__(self, address: str, token: str, profile: str = "maple") -> None:
        super().__init__(address, token)
        self.profile = profile
        self.call(f"/platform/v1/event_types/{EVENT_TYPE}", {"description": "Load"}, method="PUT")
        self.organization = self.call("/platform/v1/organizations", {"name": "Yardstick"})["id"]

    def add_app(self, urls: list[str], data: Json) -> tuple[str, Json]:
        scopes = ["webhooks:read", "webhooks:write"]
        app = self.call("/platform/v1/apps", {"organization_id": self.organization, "name": "Load", "scopes": scopes})[
            "id"
        ]
        key = self.call(f"/platform/v1/apps/{app}/keys", {"environment": "live"})["secret"]
        for url in urls:
            endpoint = {"notification_url": url, "event_types": [EVENT_TYPE], "profile": self.profile}
            self.call("/v1/webhook_subscriptions", endpoint, key)
        return "/platform/v1/events", {"type": EVENT_TYPE, "app_id": app, "environment": "live", "data": data}


class Svix(Server):
    def add_app(self, urls: list[str], data: Json) -> tuple[str, Json]:
        app = self.call("/api/v1/app", {"name": "Load"})["id"]
        for url in urls:
            self.call(f"/api/v1/app/{app}/endpoint", {"url": url})
        return f"/api/v1/app/{app}/msg?with_content=false", {"eventType": EVENT_TYPE, "payload": data}


class Direct(Server):
    def add_app(self, urls: list[str], data: Json) -> tuple[str, Json]:
        return "/ok/0/0", data


def order_data(size: int) -> Json:
    """An order of about `size` bytes; the yardstick fills in the sequence number."""
    generator = random.Random(size)
    items = [
        {"id": f"itm_{generator.getrandbits(96):024x}", "name": "Margherita", "price": generator.randrange(5000)}
        for _ in range(size // 70)
    ]
    return {"sequence": "@", "items": items}


def publish_request(server: Server, urls: list[str], size: int) -> Json:
    path, body = server.add_app(urls, order_data(size))
    before, after = json.dumps(body, separators=(",", ":")).split('"@"')
    return {"path": path, "before": before, "after": after}


def plan(server: Server, workload: Workload, scale: float, tls: Path | None = None) -> Json:
    receiver = free_address()

    def load(events: int, apps: int, paths: list[str], rate: float | None) -> Json:
        urls = [f"{'https' if tls else 'http'}://{receiver}{path}" for path in paths]
        requests = [publish_request(server, urls, workload.payload_bytes) for _ in range(apps)]
        return {
            "events": events,
            "connections": workload.connections,
            "rate": rate,
            "token": server.token,
            "requests": requests,
        }

    events = int(workload.events * (min(scale, 1) if workload.rate else scale))
    paths = [f"/ok/{slot}/{workload.answer_ms}" for slot in range(workload.fanout)]
    return {
        "server": server.address or receiver,
        "receiver": receiver,
        "backlog": load(workload.hanging_backlog, 1, ["/hang"], None) if workload.hanging_backlog else None,
        "load": load(events, workload.apps, paths, workload.rate),
        "fanout": workload.fanout,
        "deadline_seconds": 180,
        "tls": tls and str(tls),
    }


def p99(rig: Rig, server: Server, scale: float) -> str:
    """Of `latency`, for an app of its own."""
    return f"{rig.yardstick(plan(server, WORKLOADS['latency'], scale))['p99_ms']:.1f} ms"
