// The list of deliveries, its filters, and a delivery's attempts.

import { expect, test } from '../fixtures';
import { RESPONSE_BODY } from '../fixtures/receiver';

test('filters narrow the list and live in the URL', async ({ page, partner, reader, receiver }) => {
  const healthy = receiver.url('/healthy');
  await partner.subscribe(healthy);
  await partner.subscribe(receiver.url('/dead', [500]), ['order.paid']);
  await partner.publish('order.created');
  await partner.publish('order.paid');
  await reader.open(partner.url('webhooks/deliveries'));
  const rows = reader.rows('Deliveries');
  await reader.reloadUntil(async () => expect(await rows.filter({ hasText: /Delivered|Failed/ }).count()).toBe(3));
  await reader.expectAccessible();

  await reader.filter('Endpoint', healthy);
  await expect(rows).toHaveText([/order\.paid.*\/healthy/, /order\.created.*\/healthy/]);
  await reader.filter('Event type', 'order.created');
  await expect(rows).toHaveText([/order\.created/]);
  await reader.reload();
  await expect(rows).toHaveText([/order\.created/]);
  await reader.filter('Outcome', 'Failed');
  await expect(page.getByRole('heading', { name: 'No deliveries match' })).toBeVisible();

  await page.getByRole('link', { name: 'Clear' }).click();
  await expect(rows).toHaveCount(3);
  await reader.filter('Outcome', 'Failed');
  await expect(rows).toHaveText([/Failed.*\/dead.*500/]);
});

test('a row opens its attempts, without the payload or the response', async ({ page, partner, reader, receiver }) => {
  const url = receiver.url('/flaky', [500, 503, 200]);
  await partner.subscribe(url);
  await partner.publish('order.paid', { order_id: 'words-in-the-payload' });
  await reader.open(partner.url('webhooks/deliveries'));
  const rows = reader.rows('Deliveries');
  await reader.reloadUntil(async () => expect(await rows.innerText()).toContain('Delivered'));

  await rows.getByRole('link', { name: 'order.paid' }).click();
  const drawer = page.getByRole('dialog', { name: 'Delivery' });
  await expect(drawer.getByRole('listitem')).toHaveText([/Attempt 3\s*200/, /Attempt 2\s*503/, /Attempt 1\s*500/]);
  await expect(drawer.getByRole('listitem')).toContainText([url, url, url]);
  await reader.expectAccessible();
  const sent = await (await page.request.get(page.url())).text();
  expect(sent).toContain(url);
  expect(sent).not.toContain('words-in-the-payload');
  expect(sent).not.toContain(RESPONSE_BODY);

  await drawer.getByRole('link', { name: 'Close' }).click();
  await expect(drawer).toBeHidden();
});
