// Pages, ranges, and the first page's refresh.

import { expect, test } from '../fixtures';

test('pages skip and repeat nothing, and an altered cursor leads back with its filters', async ({ allowRefusal, page, partner, reader }) => {
  const published = await Promise.all(Array.from({ length: 26 }, () => partner.publish('order.paid')));
  await partner.publish('order.created');
  await reader.open(partner.url('webhooks/events'));
  await reader.filter('Event type', 'order.paid');
  const ids = reader.rows('Events').locator('code');
  await expect(reader.rows('Events')).toContainText(Array<string>(25).fill('order.paid'));
  const first = await ids.allInnerTexts();
  await page.getByRole('link', { name: 'Next page' }).click();
  await expect(ids).toHaveCount(1);
  await partner.publish('order.paid');
  await reader.reload();
  expect([...first, ...(await ids.allInnerTexts())].sort()).toEqual(published.sort());

  allowRefusal(410);
  await reader.open(page.url().replace('cursor=', 'cursor=A'));
  await expect(page.getByRole('alert')).toContainText("This page's link");
  await reader.expectAccessible();
  await page.getByRole('link', { name: 'Go to page one' }).click();
  await expect(page).toHaveURL(/type=order\.paid/);
  await expect(ids).toHaveCount(25);
  await reader.filter('Rows', '50');
  await expect(ids).toHaveCount(27);
});

test('a custom range narrows the list, and cannot reach past 30 days', async ({ allowRefusal, page, partner, reader, receiver }) => {
  allowRefusal(400);
  await partner.subscribe(receiver.url('/hooks'));
  await partner.publish('order.paid');
  await reader.open(partner.url('webhooks/deliveries?range=custom'));
  const showDaysAgo = async (from: number, to: number) => {
    const time = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 16);
    await page.getByLabel('From (UTC)').fill(time(from));
    await page.getByLabel('To (UTC)').fill(time(to));
    await reader.press('Apply');
  };

  await showDaysAgo(2, 1);
  await expect(page.getByRole('heading', { name: 'No deliveries match' })).toBeVisible();
  await showDaysAgo(29, -0.01);
  await expect(reader.rows('Deliveries')).toHaveCount(1);
  await reader.expectAccessible();
  await showDaysAgo(31, 0);
  await expect(page.getByRole('alert')).toContainText(/older records still exist/i);
});

test('the first page refreshes itself, but not under the pointer', { tag: '@script' }, async ({ page, partner, reader }) => {
  await page.clock.install();
  await page.mouse.move(0, 0);
  await partner.publish('order.created');
  await reader.open(partner.url('webhooks/events'));
  const rows = reader.rows('Events');
  await partner.publish('order.paid');
  await expect(rows).toHaveCount(2);

  await rows.first().hover();
  await partner.publish('order.cancelled');
  await page.clock.runFor(10_000);
  // Long enough for a refresh to arrive, had one been asked for.
  await page.waitForTimeout(500);
  await expect(rows).toHaveCount(2);
  await page.getByLabel('Event type').focus();
  await page.mouse.move(0, 0);
  await expect(rows).toHaveCount(3);
});
