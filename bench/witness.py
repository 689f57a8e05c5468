"""Publishes and receives while faults are caused, and accounts for every event that got a 202."""

import http.client
import json
import random
import threading
import time
from collections import Counter
from collections.abc import Callable
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from workloads import Spile

PUBLISHERS = 4
PATIENCE_SECONDS = 120


class Broken(Exception):
    """A promise was not kept."""


def wait_until(holds: Callable[[], object], complaint: Callable[[], str]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        if time.monotonic() > deadline:
            raise Broken(complaint())
        time.sleep(0.02)


class Receiver(ThreadingHTTPServer):
    request_queue_size = 1024

    def __init__(self, seed: int) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.arrivals: list[str] = []
        self.chance = random.Random(seed)

    def handle_error(self, request: object, client_address: object) -> None:
        """A sender that is killed hangs up."""


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    server: Receiver

    def do_POST(self) -> None:
        self.server.arrivals.append(json.loads(self.rfile.read(int(self.headers["content-length"])))["id"])
        time.sleep(self.server.chance.uniform(0, 0.03))
        self.wfile.write(b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n")


class Witness:
    """Its load runs from its creation to `stop`."""

    def __init__(self, server: Spile, addresses: list[str], seed: int) -> None:
        self.receiver, self.token, self.addresses = Receiver(seed), server.token, addresses
        self.event = server.add_app([f"http://127.0.0.1:{self.receiver.server_port}/"], {"text": "x" * 500})[1]
        self.accepted: list[str] = []
        self.refusals: list[int] = []
        self.in_flight: set[tuple[str, str]] = set()
        self.stopping = threading.Event()
        threading.Thread(target=self.receiver.serve_forever, daemon=True).start()
        self.publishers = [
            threading.Thread(target=self.publish, args=(random.Random(seed + n),), daemon=True)
            for n in range(PUBLISHERS)
        ]
        for publisher in self.publishers:
            publisher.start()

    def publish(self, chance: random.Random) -> None:
        while not self.stopping.wait(chance.uniform(0, 0.01)):
            connection = http.client.HTTPConnection(chance.choice(self.addresses), timeout=2)
            batch = json.dumps({"events": [self.event] * chance.randint(1, 3)})
            try:
                connection.request(
                    "POST", "/platform/v1/events/batch", batch, {"authorization": f"Bearer {self.token}"}
                )
                reply = connection.getresponse()
                if reply.status == 202:
                    self.accepted.extend([entry["id"] for entry in json.load(reply)["data"]])
                else:
                    self.refusals.append(reply.status if reply.getheader("retry-after") else -reply.status)
            except (OSError, http.client.HTTPException):
                pass
            connection.close()

    def wait_for_progress(self, events: int) -> None:
        accepted, arrived = len(self.accepted) + events, len(self.receiver.arrivals) + events
        wait_until(
            lambda: len(self.accepted) >= accepted and len(self.receiver.arrivals) >= arrived,
            lambda: "it does not carry on by itself",
        )

    def wait_for_refusal(self) -> None:
        before = len(self.refusals)
        wait_until(lambda: len(self.refusals) > before + PUBLISHERS, lambda: "nothing was answered with 503")

    def stop(self) -> None:
        self.stopping.set()
        for publisher in self.publishers:
            publisher.join()

    def account(self) -> list[int]:
        """Call it once nothing is pending. Answers the events accepted, in flight at a fault, and repeated."""
        self.receiver.shutdown()
        arrivals, excused = Counter(self.receiver.arrivals), Counter(event for event, _ in self.in_flight)
        if lost := [event for event in self.accepted if event not in arrivals]:
            raise Broken(f"{len(lost)} events got a 202 and never arrived, such as {lost[0]}")
        if repeated := [event for event, times in arrivals.items() if times > 1 + excused[event]]:
            raise Broken(f"{len(repeated)} events that were not in flight arrived again, such as {repeated[0]}")
        if wrong := set(self.refusals) - {503}:
            raise Broken(f"publishes were answered with {wrong}, where a minus means no Retry-After")
        return [len(self.accepted), excused.total(), arrivals.total() - len(arrivals)]
