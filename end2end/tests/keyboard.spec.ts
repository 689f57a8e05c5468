// Menus and dialogs, by keyboard alone.

import { expect, test } from '../fixtures';

test('a menu opens, is walked and closes by keyboard', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/hooks'));
  await reader.open(partner.url('webhooks/endpoints'));
  const [opener, menu] = [page.getByRole('button', { name: 'More actions' }), page.locator(':popover-open')];
  await opener.press('Enter');
  await page.keyboard.press('Tab');
  await expect(menu.locator(':focus')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(menu).toHaveCount(0);
  await expect(opener).toBeFocused();
});

test('a dialog takes the focus, and is submitted by keyboard', async ({ page, partner, reader }) => {
  await reader.open(partner.url('keys'));
  await page.getByRole('button', { name: 'Create key' }).press('Enter');
  const name = page.getByLabel('Name (optional)');
  await expect(name).toBeVisible();
  await expect(async () => {
    await page.keyboard.press('Tab');
    await expect(name).toBeFocused({ timeout: 50 });
  }).toPass({ intervals: [0], timeout: 15_000 });
  await page.keyboard.type('Typed\n');
  await page.getByRole('link', { name: 'Done' }).press('Enter');
  await expect(reader.rows('API keys')).toContainText(['Typed']);
});

test('Escape closes a dialog, and the focus returns to what opened it', { tag: '@script' }, async ({ page, partner, reader }) => {
  await reader.open(partner.url('keys'));
  const opener = page.getByRole('button', { name: 'Create key' }).first();
  await opener.press('Enter');
  await expect(page.locator('dialog:modal :focus')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await expect(opener).toBeFocused();
});
