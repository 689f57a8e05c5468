"""Prints what the guide's verifier makes of each request in the JSON argument."""

import json
import sys

from webhooks.verifier import verify

cases = json.loads(sys.argv[1])
print(json.dumps([verify(c["headers"], c["body"].encode(), *c["texts"]) for c in cases]))
