// The ledger, search, "Review event" and "Confirm retry", and the quotas.

import { expect, test } from '../fixtures';

test('a failed event is reviewed and retried once, despite a double click and a reload', async ({ page, partner, reader, receiver }) => {
  const broken = await partner.subscribe(receiver.url('/broken', [500, 500, 500, 200]));
  const healthy = await partner.subscribe(receiver.url('/healthy'));
  await partner.subscribe(receiver.url('/bookings'), ['booking.*']);
  await partner.publish('order.paid');
  await Promise.all([partner.settled(broken), partner.settled(healthy)]);
  await reader.open(partner.url('webhooks/events'));
  await expect(reader.rows('Events')).toContainText([/order\.paid.*1 failed.*1 delivered/]);
  await reader.expectAccessible();

  await reader.press('Review event');
  await expect(reader.rows('Targets').filter({ hasText: '/broken' })).toContainText(/Failed.*Eligible/);
  await expect(reader.rows('Targets').filter({ hasText: '/healthy' })).toContainText(/Skipped: already succeeded/i);
  await expect(reader.rows('Other endpoints')).toContainText([/\/bookings.*not subscribed/]);
  await reader.expectAccessible();
  expect(receiver.requests).toHaveLength(4);

  await page.getByRole('button', { name: 'Confirm retry' }).dblclick();
  await expect(page.getByRole('dialog', { name: 'Retry sent' })).toContainText(/Delivered.*\/broken.*Answered 200/);
  await reader.expectAccessible();
  await reader.reload();
  await expect(page.getByText('there is nothing to retry')).toBeVisible();
  expect(receiver.requests.slice(4)).toMatchObject([{ path: '/broken' }]);
});

test('changed targets send nothing, and a failed retry says that it is final', async ({ allowRefusal, page, partner, reader, receiver }) => {
  allowRefusal(409);
  const event = await partner.publish('order.paid');
  await partner.subscribe(receiver.url('/first'));
  await reader.open(partner.url(`webhooks/events/${event}`));
  await partner.subscribe(receiver.url('/second', [503]));
  await reader.press('Confirm retry');
  await expect(page.getByText('The targets have changed')).toBeVisible();
  await expect(reader.rows('Targets')).toHaveCount(2);
  expect(receiver.requests).toHaveLength(0);

  await reader.press('Confirm retry');
  await expect(page.getByRole('dialog')).toContainText(/Answered 503.*will not be retried/);
  await reader.reload();
  expect(receiver.requests).toHaveLength(2);
});

test('the fourth test in a minute is refused, with the seconds to wait', async ({ allowRefusal, javaScriptEnabled, page, partner, reader, receiver }) => {
  allowRefusal(429);
  await partner.subscribe(receiver.url('/hooks', [200, 201, 202]));
  if (javaScriptEnabled) await page.clock.install();
  await reader.open(partner.url('webhooks/endpoints'));
  for (const answer of ['Answered 200', 'Answered 201', 'Answered 202', /3 tests a minute.*Try again in \d+\ss/]) {
    await reader.press('Send test');
    await expect(page.getByRole('status')).toContainText(answer);
  }
  if (javaScriptEnabled) {
    await expect(page.getByRole('timer')).not.toHaveText(await page.getByRole('timer').innerText());
    await page.clock.fastForward(61_000);
    await expect(page.getByRole('timer')).toHaveText('You can try again now.');
  }
  await reader.expectAccessible();
  expect(receiver.requests).toHaveLength(3);
});

test('search goes to an event, a delivery or an endpoint', async ({ allowRefusal, page, partner, reader, receiver }) => {
  allowRefusal(404);
  const endpoint = await partner.subscribe(receiver.url('/hooks'));
  const event = await partner.publish('order.paid');
  const [delivery] = await partner.settled(endpoint);
  const search = async (text: string) => {
    await reader.open(partner.url('keys'));
    await page.getByLabel('Search by id').fill(text);
    await page.keyboard.press('Enter');
  };

  await search(` "${event}",`);
  await reader.expectHeading('order.paid');
  await search(delivery.id);
  await expect(page.getByRole('dialog', { name: 'Delivery' })).toContainText(delivery.id);
  await search(endpoint);
  await expect(page.getByLabel('Endpoint', { exact: true })).toHaveValue(endpoint);
  await search('evt_nothing');
  await expect(page.getByRole('heading', { name: 'Nothing has that id' })).toBeVisible();
  await reader.expectAccessible();
});
