// Sending an endpoint what it lacks: "Recover", and redelivery.

import type { Page } from '@playwright/test';
import { expect, test } from '../fixtures';
import { Partner } from '../fixtures/partner';
import { Reader } from '../fixtures/reader';
import { HANG } from '../fixtures/receiver';

const ENDPOINTS = 'webhooks/endpoints';
/** The health rule disables an endpoint once this many events have used up their attempts. */
const FAILED = 5;

async function publish(partner: Partner, count: number) {
  const ids = [];
  while (ids.length < count) ids.push(await partner.publish('order.paid'));
  return ids;
}

/** An endpoint at a dead `url` fails until it is disabled, and then misses more events. */
async function outage(partner: Partner, url: string, missed: number) {
  const id = await partner.subscribe(url);
  const lacking = await publish(partner, FAILED);
  await expect.poll(() => partner.api.send('GET', `/webhook_subscriptions/${id}`)).toMatchObject({ status: 'disabled' });
  lacking.push(...(await publish(partner, missed)));
  return { id, lacking: lacking.sort() };
}

async function expectCounts(page: Page, failed: number, missed: number) {
  await expect(page.getByRole('dialog').locator('.figures > div')).toHaveText([`Failed${failed}`, `Missed${missed}`, 'Pending0']);
}

function expectProgress(page: Page, reader: Reader, words: RegExp) {
  return reader.watch(async () => expect((await page.locator('.recovery').allTextContents()).join()).toMatch(words));
}

test("a recovery sends each missing event once, and none of another app's", async ({ page, partner, platform, reader, receiver }) => {
  const neighbour = await Partner.create(platform);
  const theirs = await outage(neighbour, receiver.url('/theirs', [500]), 2);
  const ours = await outage(partner, receiver.url('/ours', [500]), 3);
  expect(await partner.missing(ours.id)).toEqual(ours.lacking);
  const theirDeliveries = await neighbour.settled(theirs.id);
  receiver.url('/ours');
  receiver.url('/theirs');

  await reader.open(partner.url(ENDPOINTS));
  await expect(reader.rows('Endpoints').locator('.badge')).toHaveText('Disabled');
  await reader.press('Recover');
  await expectCounts(page, FAILED, 3);
  await reader.expectAccessible();
  expect(receiver.accepted('/ours')).toEqual([]);
  await reader.press('Recover');
  await expect(page.getByRole('status')).toContainText('Recovery started');
  await expectProgress(page, reader, /Recovered.*8 arrived, 0 outstanding/);
  await expect(reader.rows('Endpoints').locator('.badge')).toHaveText('Enabled');
  expect(receiver.accepted('/ours')).toEqual(ours.lacking);
  expect(await partner.missing(ours.id)).toEqual([]);
  await reader.choose('Recover');
  await expectCounts(page, 0, 0);

  expect(receiver.accepted('/theirs')).toEqual([]);
  expect(await neighbour.missing(theirs.id)).toEqual(theirs.lacking);
  expect(await neighbour.settled(theirs.id)).toEqual(theirDeliveries);
});

test('"Recover" pressed twice, and in a second tab, sends once', async ({ context, javaScriptEnabled, page, partner, reader, receiver }) => {
  const { id, lacking } = await outage(partner, receiver.url('/hooks', [500]), 3);
  receiver.url('/hooks');
  const tab = await context.newPage();
  const second = new Reader(tab, javaScriptEnabled);
  for (const each of [reader, second]) await each.open(partner.url(`${ENDPOINTS}?dialog=recover&id=${id}`));
  await Promise.all([page.getByRole('dialog').getByRole('button', { name: 'Recover' }).dblclick(), second.press('Recover')]);
  await expect(tab.getByRole('dialog')).toBeHidden();
  await expect(page.getByRole('dialog')).toBeHidden();

  await expect.poll(() => partner.missing(id)).toEqual([]);
  expect(await partner.settled(id)).toHaveLength(FAILED + lacking.length);
  expect(receiver.accepted('/hooks')).toEqual(lacking);
});

test('a time that was typed is counted before anything is sent', async ({ page, partner, reader, receiver }) => {
  const { id, lacking } = await outage(partner, receiver.url('/hooks', [500]), 1);
  receiver.url('/hooks');
  await reader.open(partner.url(`${ENDPOINTS}?dialog=recover&id=${id}`));
  const since = page.getByLabel('Events created since');
  await since.fill('2999-01-01T00:00');
  await reader.press('Preview');
  await expect(page.getByRole('dialog')).toContainText('This is in the future');
  await since.fill('2020-01-01T00:00');
  await reader.press('Preview');
  await expectCounts(page, FAILED, 1);

  await since.fill('2021-01-01T00:00');
  await reader.press('Recover');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Nothing has been sent');
  await expect(page.locator('[name=previewed]')).toHaveValue(/^2021/);
  await reader.press('Preview');
  expect(await partner.missing(id)).toEqual(lacking);
  await expect(page.locator('form[aria-busy]')).toHaveCount(0);
  await reader.press('Recover');
  await expect.poll(() => receiver.accepted('/hooks')).toEqual(lacking);
});

test('a recovery carries on after kill -9', async ({ page, partner, reader, receiver, server }) => {
  const { id, lacking } = await outage(partner, receiver.url('/hooks', [500]), 55);
  // An answer that a crash keeps from being recorded means a repeat, so the receiver stops answering first.
  receiver.url('/hooks', [200, 200, 200, HANG]);
  await reader.open(partner.url(`${ENDPOINTS}?dialog=recover&id=${id}`));
  await expectCounts(page, FAILED, 55);
  await reader.press('Recover');
  await expect(page.getByRole('dialog')).toBeHidden();
  await expectProgress(page, reader, /Recovering.*3 arrived, 57 outstanding/);

  // A page that refreshes itself would log that its server is gone.
  await page.goto('about:blank');
  await server.crash(() => receiver.url('/hooks'));
  await reader.open(partner.url(ENDPOINTS));
  await expectProgress(page, reader, /Recovered.*60 arrived, 0 outstanding/);
  expect(receiver.accepted('/hooks')).toEqual(lacking);
  expect(await partner.missing(id)).toEqual([]);
});

test('a cancelled recovery leaves the rest missing', async ({ page, partner, reader, receiver }) => {
  const { id, lacking } = await outage(partner, receiver.url('/hooks', [500]), 75);
  receiver.url('/hooks');
  await partner.api.send('PATCH', `/webhook_subscriptions/${id}`, { rate_limit: 1 });
  await reader.open(partner.url(`${ENDPOINTS}?dialog=recover&id=${id}`));
  await reader.press('Recover');
  await expect(page.getByRole('progressbar')).toBeVisible();
  await reader.expectAccessible();
  await reader.press('Cancel recovery');
  await expect(page.locator('.recovery .badge')).toHaveText('Recovery cancelled');

  // Without the limit, a job that was still running would send the rest at once.
  await partner.api.send('PATCH', `/webhook_subscriptions/${id}`, { rate_limit: null });
  await page.waitForTimeout(1500);
  await partner.settled(id);
  const missing = await partner.missing(id);
  expect(missing).not.toEqual([]);
  expect([...receiver.accepted('/hooks'), ...missing].sort()).toEqual(lacking);
});

test('a time in the future is refused by its field', async ({ allowRefusal, page, partner, reader, receiver }) => {
  allowRefusal(400);
  const id = await partner.subscribe(receiver.url('/hooks'));
  await reader.open(partner.url(`${ENDPOINTS}?dialog=recover&id=${id}`));
  const since = page.getByLabel('Events created since (UTC)');
  await since.fill('2999-01-01T00:00');
  await reader.press('Preview');
  await expect(page.getByRole('dialog')).toContainText('This is in the future.');
  await expect(page.getByRole('dialog').getByRole('button', { name: 'Recover' })).toBeHidden();
  await reader.expectAccessible();
  await expect(since).toHaveAttribute('aria-invalid', 'true');
});

test('one failure is redelivered, and then the rest', async ({ page, partner, reader, receiver }) => {
  const id = await partner.subscribe(receiver.url('/hooks', [500]));
  const events = await publish(partner, 3);
  const [newest] = await partner.settled(id);
  receiver.url('/hooks');
  const drawer = partner.url(`webhooks/deliveries?dialog=delivery&id=${newest.id}`);
  await reader.open(drawer);
  await reader.expectAccessible();
  await reader.press('Redeliver');
  await expect(page.getByRole('status')).toContainText('Redelivery queued');
  await expect.poll(() => receiver.accepted('/hooks')).toEqual([events[2]]);
  await reader.open(drawer);
  await expect(page.getByRole('dialog')).toContainText('Redelivered as');
  await expect(page.getByRole('button', { name: 'Redeliver', exact: true })).toBeHidden();

  await reader.open(partner.url(ENDPOINTS));
  await reader.choose('Redeliver failed');
  await expect(page.getByRole('dialog')).toContainText('one new delivery for each event');
  await reader.press('Redeliver failed');
  await expect.poll(() => partner.missing(id)).toEqual([]);
  expect(receiver.accepted('/hooks')).toEqual(events.sort());
});
