#!/usr/bin/env python3
"""Receives Standard Webhooks, and acts on each event once.

pip install standardwebhooks
WEBHOOK_SECRET=whsec_… PORT=9000 examples/receiver.py
"""

import os
import sqlite3
from http.server import BaseHTTPRequestHandler, HTTPServer

from standardwebhooks.exceptions import WebhookVerificationError
from standardwebhooks.webhooks import Webhook

LARGEST_BODY = 2 << 20
webhook, inbox = Webhook(os.environ["WEBHOOK_SECRET"]), sqlite3.connect("inbox.db")
inbox.execute("CREATE TABLE IF NOT EXISTS seen (id TEXT PRIMARY KEY)")


class Handler(BaseHTTPRequestHandler):
    timeout = 5

    def do_POST(self) -> None:
        try:
            # The raw bytes: JSON that has been parsed and written again no longer matches its signature.
            body = self.rfile.read(max(0, min(int(self.headers.get("content-length", 0)), LARGEST_BODY)))
            event = webhook.verify(body, dict(self.headers))
            event_type = event["type"]
        except (WebhookVerificationError, ValueError, KeyError):
            return self.send_error(400)
        # Do your own writes in this transaction, so that they and the id commit together.
        with inbox:
            if inbox.execute("INSERT OR IGNORE INTO seen VALUES (?)", (self.headers["webhook-id"],)).rowcount:
                print(self.headers["webhook-id"], event_type, flush=True)
        self.send_response(204)
        self.end_headers()

    def log_message(self, format: str, *args: object) -> None:
        """Only the events that are acted on are printed."""


server = HTTPServer(("127.0.0.1", int(os.environ.get("PORT", "9000"))), Handler)
print(f"Listening on http://127.0.0.1:{server.server_port}", flush=True)
server.serve_forever()
