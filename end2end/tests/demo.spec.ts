// A newcomer's first minute: what `spile demo` prints, followed to the letter.

import { execSync } from 'node:child_process';
import { expect, test } from '../fixtures';

test('the printed link leads to deliveries, and the printed curl line adds one', async ({ demo, page, reader }) => {
  await reader.signIn(await demo.printed(/^ {2}(http\S+)\n/m));
  await expect(page).toHaveURL(/deliveries/);
  const rows = reader.rows('Deliveries');
  await reader.reloadUntil(async () => {
    expect(await rows.filter({ hasText: '/healthy' }).first().innerText()).toContain('Delivered');
    expect(await rows.filter({ hasText: '/dead' }).last().innerText()).toContain('Failed');
  });

  const answer = execSync(await demo.printed(/^ {2}(curl .+)\n/m), { encoding: 'utf8', stdio: 'pipe' });
  const event = (JSON.parse(answer) as { data: { id: string }[] }).data[0].id;
  await reader.filter('Event type', 'order.paid');
  await reader.reload();
  // The demo publishes this type too, so the row is known by its event's id.
  const drawers = [];
  for (const link of await rows.getByRole('link').all()) drawers.push(await link.getAttribute('href'));
  const shown = [];
  for (const drawer of drawers) {
    await page.goto(new URL(drawer ?? '', page.url()).href);
    shown.push(await page.getByRole('dialog').innerText());
    if (shown.join().includes(event)) break;
  }
  expect(shown.join()).toContain(event);
});

test("the operator's link works in the browser that opened the partner's", async ({ demo, page, reader }) => {
  await reader.signIn(await demo.printed(/^ {2}(http\S+)\n/m));
  await reader.open(await demo.printed(/Become the operator +(\S+)\n/));
  await page.getByLabel('E-mail').fill('operator@example.com');
  await page.getByLabel('Password').fill('a long enough password');
  await page.getByRole('button', { name: 'Create operator' }).click();
  await expect(page).toHaveURL(/admin/);
});

test("the merchant's link leads to a location whose orders the partner takes", async ({ demo, page, reader }) => {
  await reader.signIn(await demo.printed(/Be the merchant +(\S+)\n/));
  await page.getByRole('link', { name: 'Location settings' }).click();
  await expect(page.getByRole('listitem').filter({ hasText: 'Counter POS' })).toContainText('Takes the orders');
});
