// A partner's test orders, and the tracker that follows them.

import type { Page } from '@playwright/test';
import { test as base, expect } from '../fixtures';
import { Merchant, printTicket, settingsUrl } from '../fixtures/merchant';
import { ORDER_SCOPES, Partner } from '../fixtures/partner';
import type { Reader } from '../fixtures/reader';

const test = base.extend({
  partner: async ({ platform, reader }, use) => {
    const partner = await Partner.create(platform, 'Till', ORDER_SCOPES);
    await reader.signIn(await partner.signInLink('owner'));
    await use(partner);
  },
});

function step(page: Page, name: string) {
  return page.locator('.steps > div').filter({ has: page.getByText(name, { exact: true }) }).getByRole('definition');
}

async function createLocation(page: Page, reader: Reader) {
  await reader.press('Create sandbox location');
  await expect(page.getByRole('heading', { name: 'No orders here yet' })).toBeVisible();
  return page.getByLabel('Location', { exact: true }).inputValue();
}

async function askForOrder(page: Page, reader: Reader) {
  await reader.press('Create test order');
  await expect(page.getByRole('dialog')).toContainText(/fires webhooks and printers.*charges no card/);
}

async function createOrder(page: Page, reader: Reader) {
  await askForOrder(page, reader);
  await reader.press('Create test order');
  await expect(page.getByRole('dialog')).toBeHidden();
}

test('a test order is validated, delivered, printed and accepted', async ({ page, partner, platform, reader, receiver }) => {
  await partner.subscribe(receiver.url('/till'), ['order.*', 'order.validation_requested']);
  // The receiver holds each answer back until the tracker has been seen waiting for it.
  const answers: (() => Promise<unknown>)[] = [];
  receiver.onEvent = ({ type, data }) => {
    if (type === 'order.validation_requested') answers.push(() => partner.api.post(`/orders/${data.order_id}/validation`, { valid: true }));
    if (type === 'order.notification') answers.push(() => partner.api.post(`/orders/${data.order_id}/accept`, {}));
  };
  const answer = async (count: number) => {
    await expect.poll(() => answers.length).toBe(count);
    await answers[count - 1]();
  };
  const shows = (name: string, text: RegExp) => reader.watch(async () => expect(await step(page, name).innerText()).toMatch(text));

  await reader.open(partner.url('webhooks/endpoints'));
  await reader.go('Test orders');
  await reader.expectAccessible();
  await reader.open(settingsUrl(platform, await createLocation(page, reader)));
  await reader.press('Add printer');
  await reader.fill({ Name: 'Kitchen' });
  await reader.press('Add printer');
  const printer = await page.getByRole('dialog', { name: 'Enter this in the printer' }).locator('pre').innerText();

  await reader.open(partner.url('test-orders'));
  await expect(page.getByText('An empty list does not prove')).toBeVisible();
  await createOrder(page, reader);
  await shows('Validation', /Waiting for you.*left/s);
  await expect(step(page, 'Notification')).toHaveText('Not yet');
  await answer(1);
  await shows('Notification', /Delivered/);
  await expect(step(page, 'Validation')).toHaveText('Valid');
  await expect(step(page, 'Printing')).toHaveText('Waiting for the printer');
  await expect(step(page, 'Your decision')).toContainText('Waiting for you');
  await reader.expectAccessible();

  expect(await printTicket(printer)).toMatch(/TEST.*Margherita/s);
  await answer(2);
  await shows('Your decision', /Accepted/);
  await expect(step(page, 'Printing')).toHaveText('Printed');
  expect(receiver.types('/till').sort()).toEqual(['order.created', 'order.notification', 'order.validation_requested']);
  await page.getByRole('link', { name: 'See attempts' }).click();
  await expect(page.getByRole('dialog')).toContainText('order.notification');

  await reader.open(partner.url('test-orders'));
  await reader.press('Cancel as customer');
  await expect(page.locator('.order-head')).toContainText('CUSTOMER_CANCELLED');
  expect(await printTicket(printer)).toContain('VOID');
});

test('an order is found by its id, marked paid and cancelled as the customer', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/till'), ['order.paid', 'order.cancelled']);
  await reader.open(partner.url('test-orders'));
  await createLocation(page, reader);
  await createOrder(page, reader);
  await expect(step(page, 'Validation')).toContainText('Skipped');
  await expect(step(page, 'Notification')).toContainText('No enabled endpoint was subscribed');
  await reader.press('Mark paid');
  await expect(page.getByRole('button', { name: 'Mark paid' })).toBeHidden();
  await expect.poll(() => receiver.types('/till')).toEqual(['order.paid']);

  const [{ id }] = (await partner.api.send<{ data: { id: string }[] }>('GET', '/orders')).data;
  await page.getByLabel('Search by id').fill(id);
  await page.getByLabel('Search by id').press('Enter');
  await reader.expectHeading('Order');
  await reader.open(partner.url(`orders/${id}`));
  await reader.press('Cancel as customer');
  await expect(step(page, 'Your decision')).toHaveText('Overtaken: the customer cancelled');
  await reader.expectAccessible();
  await expect.poll(() => receiver.types('/till')).toEqual(['order.paid', 'order.cancelled']);
  expect(await partner.api.send('GET', `/orders/${id}`)).toMatchObject({ status: 'CUSTOMER_CANCELLED', payment_status: 'PAID' });
});

test('each unmet need has its own message, and a fourth order in a minute is refused', async ({ allowRefusal, page, partner, platform, reader }) => {
  const merchant = await Merchant.create(platform);
  const location = `/locations/${merchant.locationId}`;
  const expectBarred = async (why: string) => {
    await reader.open(partner.url('test-orders'));
    await expect(page.getByText(why)).toBeVisible();
    await expect(page.getByRole('button', { name: 'Create test order' })).toBeDisabled();
  };
  const stock = (inStock: boolean) => partner.api.send('PUT', `${location}/menu`, { items: [{ id: 'soup', name: 'Soup', price: 500, in_stock: inStock }] });
  await merchant.grant(partner.appId);
  await expectBarred("not the location's order receiver");
  await reader.expectAccessible();
  await partner.api.post(`${location}/connection`, {});
  await platform.send('PATCH', location, { status: 'paused' });
  await expectBarred('The location is paused');
  await platform.send('PATCH', location, { status: 'active' });
  await stock(false);
  await expectBarred('no item that is in stock');
  await stock(true);

  await reader.reload();
  for (let made = 0; made < 3; made++) await createOrder(page, reader);
  allowRefusal(429);
  await askForOrder(page, reader);
  await reader.press('Create test order');
  await expect(page.getByText('limited to 3 a minute')).toBeVisible();
  await reader.expectAccessible();
  await expect(page.locator('.orders > li')).toHaveCount(3);
});

test('a double click creates one order, and a sixth sandbox location is refused', async ({ allowRefusal, page, partner, reader }) => {
  await reader.open(partner.url('test-orders'));
  await createLocation(page, reader);
  await askForOrder(page, reader);
  await page.getByRole('dialog').getByRole('button', { name: 'Create test order' }).dblclick();
  await expect(page.getByRole('dialog')).toBeHidden();
  for (let count = 2; count <= 5; count++) {
    await reader.press('Create sandbox location');
    await expect(page.getByLabel('Location', { exact: true }).locator(':checked')).toHaveText(`Sandbox location ${count}`);
  }
  allowRefusal(409);
  await reader.press('Create sandbox location');
  await expect(page.getByText('at most 5 sandbox locations')).toBeVisible();
  expect((await partner.api.send<{ data: unknown[] }>('GET', '/orders')).data).toHaveLength(1);
});
