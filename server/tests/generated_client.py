"""Uses the client that openapi-python-client has generated, and prints what it reads of one delivery."""

import sys
import time

from spile_client import AuthenticatedClient, models
from spile_client.api.deliveries import list_deliveries
from spile_client.api.events import get_webhook_event
from spile_client.api.publishing import publish_event
from spile_client.api.subscriptions import create_subscription

origin, platform_key, app_key, app_id, url = sys.argv[1:]
platform, partner = AuthenticatedClient(origin, token=platform_key), AuthenticatedClient(origin, token=app_key)

new = models.NewWebhookSubscription(notification_url=url, event_types=["order.*"])
subscription = create_subscription.sync(client=partner, body=new).subscription
data = models.NewEventData.from_dict({"order_id": "1"})
event = models.NewEvent(type_="order.paid", data=data, app_id=app_id, environment=models.Environment.TEST)
published = publish_event.sync(client=platform, body=event).data[0]
while not (found := list_deliveries.sync(subscription.id, client=partner, status=models.DeliveryStatus.SUCCEEDED).data):
    time.sleep(0.05)
read = get_webhook_event.sync(published.id, client=partner)
print(found[0].event_id, found[0].status, found[0].response_status, read.data["order_id"])
