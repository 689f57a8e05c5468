#!/usr/bin/env python3
"""Brings customers into Spile with their own ids and secrets, as docs/moving.md describes. It is safe to run again.

    SPILE=http://127.0.0.1:8080 KEY=spk_… examples/move_customers.py customers.json

The file is a list of {"id", "name", "endpoints": [{"url", "secret", "event_types"}]}.
"""

import json
import os
import sys
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def call(path: str, body: Json | None = None, customer: str | None = None) -> Any:
    headers = {"Authorization": f"Bearer {os.environ['KEY']}"}
    if customer:
        headers |= {"Spile-App": customer, "Spile-Environment": "live"}
    request = urllib.request.Request(os.environ["SPILE"] + path, body and json.dumps(body).encode() or None, headers)
    with urllib.request.urlopen(request, timeout=30) as answer:
        return json.load(answer)


def endpoint_urls(app: str) -> set[str]:
    urls: set[str] = set()
    after = ""
    while True:
        page = call(f"/v1/webhook_subscriptions?limit=100&starting_after={after}", customer=app)
        urls.update(endpoint["notification_url"] for endpoint in page["data"])
        if not page["has_more"]:
            return urls
        after = page["data"][-1]["id"]


def move(customer: Json) -> bool:
    named = {"external_id": customer["id"], "name": customer["name"]}
    try:
        call("/platform/v1/organizations", named)
        app = named | {"organization_id": customer["id"], "scopes": ["webhooks:read", "webhooks:write"]}
        app_id = call("/platform/v1/apps", app)["id"]
        present = endpoint_urls(app_id)
        for endpoint in customer["endpoints"]:
            if endpoint["url"].strip() not in present:
                new = {"notification_url": endpoint["url"], "event_types": endpoint["event_types"]}
                call(
                    "/v1/webhook_subscriptions",
                    new | {"profile": "standard", "signing_secret": endpoint["secret"]},
                    app_id,
                )
    except urllib.error.HTTPError as refusal:
        print(f"{customer['id']}: {refusal.read().decode()}", file=sys.stderr)
        return False
    return True


if __name__ == "__main__":
    with ThreadPoolExecutor(8) as pool:
        moved = list(pool.map(move, json.loads(Path(sys.argv[1]).read_bytes())))
    print(f"{sum(moved)} of {len(moved)} customers are in Spile.")
    sys.exit(not all(moved))
