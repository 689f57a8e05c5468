#!/usr/bin/env python3
"""Times the paths beside plain `single`: profiles, HTTPS, retries, two nodes, orders and the gate.

It exits 1 if a delivery is missing or duplicated.
"""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rig import Api, Json, Rig, free_address, options, peak_memory_mb, print_table
from workloads import WORKLOADS, Direct, Spile, plan


def rate(*reports: Json) -> str:
    if any(report["missing"] or report["duplicates"] for report in reports):
        sys.exit(f"deliveries were missing or duplicated: {reports}")
    return f"{sum(report['per_second'] for report in reports):,.0f}"


def with_load(work: Json, server: str, path: str, body: str, **more: object) -> Json:
    """`work` with another request. The `@` in its body stands for the sequence number."""
    before, after = body.split("@", 1)
    load = work["load"] | {"requests": [{"path": path, "before": before, "after": after}], **more}
    return work | {"server": server, "load": load}


def certificate(folder: str) -> Path:
    pem = Path(folder, "receiver.pem")
    subject = [
        "-subj",
        "/CN=receiver",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-addext",
        "basicConstraints=CA:FALSE",
    ]
    key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-keyout", "-"]
    pem.write_bytes(subprocess.run(["openssl", "req", "-x509", *key, *subject], capture_output=True, check=True).stdout)
    return pem


def orders(rig: Rig, api: Api, scale: float) -> str:
    organization = api.call("/platform/v1/organizations", {"name": "Shop"})["id"]
    scopes = ["orders:read", "connections:write"]
    app = api.call("/platform/v1/apps", {"organization_id": organization, "name": "Till", "scopes": scopes})["id"]
    key = api.call(f"/platform/v1/apps/{app}/keys", {"environment": "live"})["secret"]
    location = api.call(
        "/platform/v1/locations", {"organization_id": organization, "name": "Shop", "environment": "live"}
    )["id"]
    api.call(f"/platform/v1/locations/{location}/grants/{app}", {}, method="PUT")
    api.call(f"/v1/locations/{location}/connection", {}, key)
    order = {
        "location_id": location,
        "external_id": "@",
        "fulfillment_type": "pickup",
        "customer": {"name": "A customer"},
        "line_items": [{"name": "Margherita", "quantity": 2, "base_price": 1450}],
        "totals": {"currency": "USD", "subtotal": 2900, "total": 2900},
    }
    work = plan(Direct("", api.token), WORKLOADS["single"], scale / 2)
    return rate(
        rig.yardstick(with_load(work, api.address, "/platform/v1/orders", json.dumps(order), ends_with_the_answer=True))
    )


def gate(rig: Rig, env: dict[str, str], scale: float) -> str:
    work, address, secret = plan(Direct("", ""), WORKLOADS["single"], scale), free_address(), "whsec_benchmark"
    handler = free_address()
    inbox = env.get("SPILE_DATABASE_URL", f"sqlite://{env['SPILE_DATA_DIR']}/inbox.db")
    arguments = ["--listen", address, "--forward-to", f"{handler}/ok", "--profile", "sayren", "--database", inbox]
    body = '{"type":"a.b","createdAt":"2026-09-19T05:20:00.000Z","data":{"note":"' + "x" * 900 + '"},"id":"@"}'
    with (
        rig.start("ledger", "receive", handler.split(":")[1], env=None, address=handler),
        rig.start("spile", "gate", *arguments, env=env | {"SPILE_GATE_SECRETS": secret}, address=address) as pid,
    ):
        report = rig.yardstick(with_load(work, address, "/", body, secret=secret, ends_with_the_answer=True))
        return f"{rate(report)}, {peak_memory_mb(pid)} MB"


def retries(rig: Rig, database: str, count: int) -> str:
    """They fail while nothing listens, fall due while the server is stopped, and are timed from its start."""
    receiver, gap = free_address(), max(1.0, count / 1200)
    with rig.installation(database) as env:
        env |= {"SPILE_RETRY_SCHEDULE": ",".join([f"{gap * 1000:.0f}ms"] * 20)}
        with rig.serve(env) as (api, _):
            event = Spile(api.address, api.token).add_app([f"http://{receiver}/ok"], {"note": "x" * 1000})[1]
            key = api.call(f"/platform/v1/apps/{event['app_id']}/keys", {"environment": "live"})["secret"]
            endpoint = api.call("/v1/webhook_subscriptions", None, key, "GET")["data"][0]["id"]
            path = f"/v1/webhook_subscriptions/{endpoint}/deliveries?limit=1&status="
            for done in range(0, count, 1000):
                api.call("/platform/v1/events/batch", {"events": [event] * min(1000, count - done)})
            while api.call(path + "pending", None, key, "GET")["data"][0]["attempt_count"] == 0:
                time.sleep(0.05)
        time.sleep(gap * 1.1)
        with (
            rig.start("ledger", "receive", receiver.split(":")[1], env=None, address=receiver),
            rig.serve(env) as (api, _),
        ):
            began = time.perf_counter()
            while api.call(path + "pending", None, key, "GET")["data"]:
                time.sleep(0.05)
            took = time.perf_counter() - began
            if api.call(path + "failed", None, key, "GET")["data"]:
                sys.exit("a retry failed")
    return f"{count / took:,.0f}"


def measure(rig: Rig, database: str, scale: float) -> dict[str, str]:
    single, figures = WORKLOADS["single"], {}
    with rig.installation(database) as env:
        pem = certificate(env["SPILE_DATA_DIR"])
        env |= {"SPILE_EXTRA_CA_FILE": str(pem)}
        with rig.serve(env) as (api, _):
            for profile in ("maple", "sayren", "standard"):
                figures[f"`single`, {profile}"] = rate(
                    rig.yardstick(plan(Spile(api.address, api.token, profile), single, scale))
                )
            figures["`single`, HTTPS"] = rate(rig.yardstick(plan(Spile(api.address, api.token), single, scale, pem)))
            figures["`single` on each of two nodes, in all"] = ""
            if database == "postgres":
                with rig.serve(env) as (other, _), ThreadPoolExecutor() as pool:
                    plans = [plan(Spile(node.address, node.token), single, scale / 2) for node in (api, other)]
                    figures["`single` on each of two nodes, in all"] = rate(*pool.map(rig.yardstick, plans))
            figures["orders placed, by 64 callers"] = orders(rig, api, scale)
        figures["`spile gate`, 64 senders"] = gate(rig, env, scale)
    figures[f"{int(20_000 * scale):,} retries that are due at once"] = retries(rig, database, int(20_000 * scale))
    return figures


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("--scale", type=float, default=5, help="multiplies the events")
    given = parser.parse_args()
    rig = Rig(given)
    columns = [measure(rig, database, given.scale) for database in rig.databases]
    print_table(["a second", *rig.databases], [[name, *(column[name] for column in columns)] for name in columns[0]])


if __name__ == "__main__":
    main()
