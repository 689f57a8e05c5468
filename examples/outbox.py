#!/usr/bin/env python3
"""Publishes from a transactional outbox: an event is sent if its change commits, and recorded once.

examples/outbox.py pay INVOICE CUSTOMER                            changes shop.db, with no call to Spile
SPILE=http://127.0.0.1:8080 KEY=spk_… examples/outbox.py relay     publishes what is waiting
"""

import json
import os
import sqlite3
import sys
import urllib.error
import urllib.request
import uuid

SCHEMA = """
    CREATE TABLE IF NOT EXISTS paid_invoices (id TEXT PRIMARY KEY);
    CREATE TABLE IF NOT EXISTS outbox (key TEXT PRIMARY KEY, event TEXT NOT NULL, refusal TEXT);
"""
# These say that the event itself is at fault. Any other failure is tried again later.
REFUSALS = (400, 403, 404, 409, 413)


def pay(shop: sqlite3.Connection, invoice: str, customer: str) -> None:
    event = {"type": "invoice.paid", "app_id": customer, "environment": "live", "data": {"invoice_id": invoice}}
    with shop:
        # Stored as text, so that every try sends the same bytes.
        shop.execute("INSERT INTO outbox (key, event) VALUES (?, ?)", (str(uuid.uuid4()), json.dumps(event)))
        shop.execute("INSERT INTO paid_invoices VALUES (?)", (invoice,))


def relay(shop: sqlite3.Connection) -> None:
    for key, event in shop.execute("SELECT key, event FROM outbox WHERE refusal IS NULL ORDER BY rowid").fetchall():
        headers = {"Authorization": f"Bearer {os.environ['KEY']}", "Idempotency-Key": key}
        request = urllib.request.Request(f"{os.environ['SPILE']}/platform/v1/events", event.encode(), headers)
        with shop:
            try:
                urllib.request.urlopen(request, timeout=30).close()
                # A crash here sends it again with the same key, and Spile gives the first answer.
                shop.execute("DELETE FROM outbox WHERE key = ?", (key,))
            except urllib.error.HTTPError as error:
                if error.code not in REFUSALS:
                    raise
                shop.execute("UPDATE outbox SET refusal = ? WHERE key = ?", (error.read().decode(), key))
                print(f"{key} was refused, and stays in the outbox with the reason", file=sys.stderr)


if __name__ == "__main__":
    database = sqlite3.connect("shop.db")
    database.executescript(SCHEMA)
    match sys.argv[1:]:
        case ["pay", invoice, customer]:
            pay(database, invoice, customer)
        case ["relay"]:
            relay(database)
        case _:
            sys.exit(__doc__)
