#!/usr/bin/env python3
"""Makes a small database of each kind through the real binary, with a row in every table, for the stored-data test.

Beside each dump it writes the specimen's keys, which open nothing else, and what the APIs answered.
"""

import json
import re
import socket
import sqlite3
import subprocess
import tempfile
import time
import urllib.parse
from contextlib import closing
from pathlib import Path

from rig import Api, Json, Rig, free_address, options
from sites import Site
from witness import wait_until

PASSWORD = "a specimen's password"
SCOPES = ["webhooks:read", "webhooks:write", "orders:read", "orders:write", "locations:read", "connections:write"]


def fill(api: Api, receiver: str) -> Json:
    def platform(path: str, body: Json | None = None, method: str = "POST") -> Json:
        return api.call(f"/platform/v1/{path}", body, None, method)

    def partner(path: str, body: Json | None = None, method: str = "POST") -> Json:
        return api.call(f"/v1/{path}", body, key, method)

    for name in ("gone", "kept"):
        platform("organizations", {"name": name, "external_id": name})
        app = platform("apps", {"name": name, "external_id": name, "organization_id": name, "scopes": SCOPES})["id"]
    erasure = platform("organizations/gone", method="DELETE")["id"]
    key = platform("apps/kept/keys", {"environment": "test"})["secret"]
    invite = {"email": "owner@example.com", "role": "owner"}
    cookie = api.follow(platform("organizations/kept/invitations", invite)["url"], password=PASSWORD)
    invitation = platform("organizations/kept/invitations", invite | {"email": "new@example.com"})["url"]
    location = platform("locations", {"name": "Quay", "organization_id": "kept", "environment": "test"})["id"]
    platform(f"locations/{location}/grants/kept", method="PUT")
    partner(f"locations/{location}/connection")
    form = urllib.parse.urlencode({"location": location, "name": "Kitchen"})
    printer = json.loads(api.request("POST", "/console/add_printer", form, {"cookie": cookie})[0])["detail"]["secret"]

    def subscribe(path: str, profile: str, event_type: str) -> Json:
        new = {"notification_url": f"http://{receiver}/{path}", "profile": profile, "event_types": [event_type]}
        created = partner("webhook_subscriptions", new | {"headers": {"X-Token": "kept"}})
        return created | {"path": f"webhook_subscriptions/{created['subscription']['id']}"}

    failing, gone = subscribe("down", "sayren", "order.paid"), subscribe("gone", "standard", "order.paid")
    healthy = subscribe("ok", "maple", "order.notification")
    rotated = partner(f"{failing['path']}/rotate-secret")["signing_secret"]
    event = f'{{"type":"order.paid","app_id":"{app}","environment":"test","data":{{"order_id":"\\u0000","n":1.10}}}}'
    headers = {"authorization": f"Bearer {api.token}", "idempotency-key": "once"}
    event_id = json.loads(api.request("POST", "/platform/v1/events", event, headers)[0])["data"][0]["id"]
    items, totals = (
        [{"name": "Soup", "quantity": 1, "base_price": 450}],
        {"currency": "USD", "subtotal": 450, "total": 450},
    )
    order = {"location_id": location, "fulfillment_type": "pickup", "customer": {"name": "Customer"}}
    partner(f"orders/{platform('orders', order | {'line_items': items, 'totals': totals})['id']}/accept")
    partner(f"{healthy['path']}/test")
    wait_until(lambda: platform(f"erasures/{erasure}", method="GET")["completed_at"], lambda: "no erasure")
    partner(f"{healthy['path']}/recoveries", {"since": 0})
    # Long enough for the counts to be folded.
    time.sleep(2)

    # A request that a listener has yet to fetch, and with it a count that has yet to be folded.
    partner("listener", {"event_types": ["store.provisioned"]}, "PUT")
    platform(f"locations/{location}/grants/kept", {"scopes": SCOPES[:-1]}, "PUT")
    paths = [f"/platform/v1/{path}" for path in ("organizations", "apps", "locations", "orders", "events", "erasures")]
    paths += [f"/platform/v1/locations/{location}/{part}" for part in ("menu", "grants")]
    paths += [
        f"/v1/{one['path']}{part}" for one in (failing, gone, healthy) for part in ("", "/deliveries", "/recoveries")
    ]
    return {
        "answers": {path: api.call(path, None, key if path.startswith("/v1") else None, "GET") for path in paths},
        "platform_key": api.token,
        "app_key": key,
        "cookie": cookie,
        "password": PASSWORD,
        "invitation": invitation,
        "printer": urllib.parse.urlsplit(printer).path,
        "event": event,
        "event_id": event_id,
        "endpoint": f"/{failing['path']}",
        "signing_secrets": [rotated, failing["signing_secret"]],
        "time": int(time.time()) + 1,
    }


def dump(site: Site) -> str:
    if site.postgres:
        command = [str(site.postgres.programs / "pg_dump"), "--inserts", "--no-owner", site.postgres.url]
        return re.sub(r"(?m)^(--.*|\\.*|SET .*|)\n", "", subprocess.check_output(command, text=True))
    with closing(sqlite3.connect(site.folder / "spile.db")) as file:
        return "\n".join(["PRAGMA foreign_keys = OFF;", *file.iterdump(), ""])


def main() -> None:
    parser = options(__doc__)
    parser.add_argument("folder", type=Path, help="a new folder in server/tests/stored")
    given = parser.parse_args()
    rig, receiver = Rig(given), free_address()
    given.folder.mkdir()
    # Nothing listens on the mail server's port, so a letter stays in the outbox.
    with socket.socket() as mail, rig.start("ledger", "receive", receiver.split(":")[1], env=None, address=receiver):
        mail.bind(("127.0.0.1", 0))
        settings = {
            "SPILE_SMTP_URL": f"smtp://127.0.0.1:{mail.getsockname()[1]}",
            "SPILE_MAIL_FROM": "spile@example.com",
        }
        for database in ("sqlite", "postgres"):
            with (
                tempfile.TemporaryDirectory() as folder,
                closing(Site(rig, Path(folder), database, 1, settings)) as site,
            ):
                (node,) = site.nodes
                node.wait_for_start()
                facts = fill(
                    Api(node.address, rig.run("spile", "platform-key", "create", env=site.env).strip()), receiver
                )
                node.kill()
                facts["secret_key"] = site.env["SPILE_SECRET_KEY"]
                (given.folder / f"{database}.sql").write_text(dump(site))
                (given.folder / f"{database}.json").write_text(json.dumps(facts, indent=1) + "\n")


if __name__ == "__main__":
    main()
