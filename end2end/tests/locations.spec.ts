// A merchant's location settings: connected apps, printers and stock.

import { test as base, expect } from '../fixtures';
import { Merchant, printTicket } from '../fixtures/merchant';
import { ORDER_SCOPES, Partner } from '../fixtures/partner';

/** The owner of `merchant` is signed in, and has followed the link to its settings. */
const test = base.extend<{ merchant: Merchant }>({
  merchant: async ({ page, platform, reader }, use) => {
    const merchant = await Merchant.create(platform);
    await reader.signIn(await merchant.signInLink('owner'));
    await reader.open(`${platform.origin}/locations`);
    await page.getByRole('link', { name: 'Location settings' }).click();
    await reader.expectHeading('Harbour Pizza');
    await use(merchant);
  },
});

test('a merchant grants two apps, switches the receiver and revokes', async ({ merchant, page, platform, reader, receiver }) => {
  const [listed, unlisted] = [await Partner.create(platform, 'Counter', ORDER_SCOPES), await Partner.create(platform, 'Kiosk', ORDER_SCOPES)];
  await platform.send('PATCH', `/apps/${listed.appId}`, { listed: true });
  await listed.subscribe(receiver.url('/counter'));
  const dialog = page.getByRole('dialog');
  const card = (name: string) => page.getByRole('listitem').filter({ has: page.getByRole('heading', { name }) });
  const ask = async (name: string, button: string, warning: string) => {
    await card(name).getByRole('button', { name: button }).click();
    await expect(dialog).toContainText(warning);
  };
  await reader.reload();
  await reader.expectAccessible();

  await reader.press('Grant an app');
  await expect(dialog).toContainText('Counter');
  await expect(dialog).not.toContainText('Kiosk');
  await reader.expectAccessible();
  await reader.press('Counter');
  await expect(dialog).toContainText('Accept, deny and update orders');
  await reader.expectAccessible();
  await reader.press('Grant access');
  await ask('Counter', 'Make order receiver', 'New orders go to this app');
  await expect(dialog).not.toContainText('no enabled endpoint');
  await reader.press('Make order receiver');
  await expect(card('Counter')).toContainText('Takes the orders');
  const first = await merchant.placeOrder();
  await expect.poll(() => receiver.types('/counter')).toEqual(expect.arrayContaining(['store.provisioned', 'order.notification']));

  await reader.press('Grant an app');
  await reader.fill({ 'App id': unlisted.appId });
  await reader.press('Continue');
  await expect(dialog).toContainText('Kiosk will be able');
  await reader.press('Grant access');
  await ask('Kiosk', 'Make order receiver', 'no enabled endpoint for order.notification');
  await reader.press('Make order receiver');
  await expect(card('Kiosk')).toContainText('Takes the orders');
  await expect(card('Counter')).not.toContainText('Takes the orders');
  await expect(card('Counter')).toContainText('Deliveries are getting through');
  await reader.expectAccessible();
  const second = await merchant.placeOrder();
  expect(await listed.api.send('GET', '/orders')).toMatchObject({ data: [{ id: first }] });
  expect(await unlisted.api.send('GET', '/orders')).toMatchObject({ data: [{ id: second }] });

  await ask('Counter', 'Revoke', 'This leaves 1 open order,');
  await reader.expectAccessible();
  await reader.press('Revoke');
  await expect(dialog).toBeHidden();
  await expect(card('Counter')).toBeHidden();
  await expect.poll(() => receiver.types('/counter')).toContain('store.deprovisioned');
  for (const path of [`/orders/${first}`, `/locations/${merchant.locationId}`]) await expect(listed.api.send('GET', path)).rejects.toThrow('answered 404');
  await expect(listed.api.post(`/orders/${first}/resend`, {})).rejects.toThrow('answered 404');
  expect(await listed.api.send('GET', '/orders')).toMatchObject({ data: [] });

  await ask('Kiosk', 'Stop sending orders', 'New orders are refused');
  await reader.press('Stop sending orders');
  await expect(page.getByText("No app takes this location's orders")).toBeVisible();
  await expect(merchant.placeOrder()).rejects.toThrow('NO_ORDER_RECEIVER');
});

test('a merchant keeps printers and switches stock', async ({ merchant, page, platform, reader }) => {
  const partner = await Partner.create(platform, 'Till', ORDER_SCOPES);
  await merchant.grant(partner.appId);
  await partner.api.post(`/locations/${merchant.locationId}/connection`, {});
  const pollStatus = async (url: string) => (await fetch(url, { method: 'POST', body: '{}' })).status;
  await reader.reload();
  await reader.press('Add printer');
  await reader.fill({ Name: 'Kitchen' });
  await reader.press('Add printer');
  const old = await reader.takeSecret('Enter this in the printer');
  await expect(reader.rows('Printers')).toContainText([/Kitchen.*Never/]);
  await merchant.placeOrder();

  await reader.press('Replace URL');
  await expect(page.getByRole('dialog')).toContainText('stops working at once');
  await reader.press('Replace URL');
  const url = await reader.takeSecret('Enter this in the printer');
  expect(await pollStatus(old)).toBe(404);
  expect(await printTicket(url)).toContain('Focaccia');
  await reader.reload();
  await expect(reader.rows('Printers')).not.toContainText(['Never']);

  const stock = page.getByRole('switch', { name: 'Focaccia in stock' });
  await stock.click();
  await expect(stock).not.toBeChecked();
  await reader.expectAccessible();
  const menu = await partner.api.send('GET', `/locations/${merchant.locationId}/menu`);
  expect(menu).toMatchObject({ items: [{ in_stock: true }, { name: 'Focaccia', in_stock: false }, { in_stock: true }] });
  await stock.click();
  await expect(stock).toBeChecked();

  await reader.press('Remove');
  await expect(page.getByRole('dialog')).toContainText('Kitchen');
  await reader.press('Remove');
  await expect(page.getByRole('heading', { name: 'No printers' })).toBeVisible();
  expect(await pollStatus(url)).toBe(404);

  await reader.signIn(await merchant.signInLink('viewer'));
  await reader.open(merchant.settingsUrl);
  await expect(stock).toBeDisabled();
  await expect(page.getByRole('button', { name: 'Grant an app' })).toBeDisabled();
});
