// The guide, API keys, and the switch between environments.

import { expect, test } from '../fixtures';
import { Api } from '../fixtures/partner';

test('the guide shows a verifier in each language, and sends nothing', async ({ page, partner, reader, receiver }) => {
  await partner.subscribe(receiver.url('/hooks'));
  await reader.open(partner.url('webhooks/guide'));
  await expect(reader.rows('Event types')).toContainText(['order.paid']);
  for (const [language, words] of Object.entries({ Python: 'def ', Go: 'func ', Rust: 'fn ', Node: 'node:crypto' })) {
    await page.getByRole('link', { name: language, exact: true }).click();
    await expect(page.getByRole('figure').filter({ hasText: `Verifier in ${language}` })).toContainText(words);
  }
  await reader.expectAccessible();
  expect(receiver.requests).toHaveLength(0);
});

test('the guide has a request and a verifier for each profile', async ({ page, partner, reader }) => {
  await reader.open(partner.url('webhooks/guide?language=Python'));
  for (const [profile, header, rule] of [
    ['Sayren', /sayren-signature/i, /suspended/i],
    ['Standard Webhooks', /(?<!-)webhook-signature/, /410/],
    ['Maple', /maple-webhook-signature/, /disabled/i],
  ] as const) {
    await page.getByRole('link', { name: profile, exact: true }).click();
    await expect(page.getByRole('figure').filter({ hasText: 'A synthetic request' })).toContainText(header);
    await expect(page.getByRole('figure').filter({ hasText: 'Verifier in Python' })).toContainText(header);
    await expect(page.locator('dt:text-is("Health rule") + dd')).toContainText(rule);
    if (profile !== 'Maple') await reader.expectAccessible();
  }
});

test('a key is shown once, works in its environment, and is revoked', async ({ page, partner, reader }) => {
  await reader.open(partner.url('keys'));
  await page.getByRole('link', { name: 'Live', exact: true }).click();
  await expect(page.getByRole('heading', { name: 'No keys yet' })).toBeVisible();
  await reader.press('Create key');
  await reader.fill({ 'Name (optional)': 'Back office' });
  await reader.expectAccessible();
  await reader.press('Create key');
  const key = await reader.takeSecret('Key created');
  expect(key).toMatch(/^mpk_live_/);
  await expect(reader.rows('API keys')).toContainText([/Back office.*Never/]);

  const list = () => new Api(partner.api.origin, '/v1', key).send('GET', '/webhook_subscriptions');
  await list();
  await reader.reloadUntil(async () => expect(await reader.rows('API keys').innerText()).not.toContain('Never'));
  expect(await page.content()).not.toContain(key);
  await reader.expectAccessible();

  await reader.press('Revoke');
  await expect(page.getByRole('dialog')).toContainText('cannot be undone');
  await reader.expectAccessible();
  await reader.press('Revoke');
  await expect(page.getByRole('heading', { name: 'No keys yet' })).toBeVisible();
  await expect(list()).rejects.toThrow('401');
});
