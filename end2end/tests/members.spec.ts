// Invitations, passwords, roles and the audit log.

import { randomUUID } from 'node:crypto';
import { expect, test } from '../fixtures';

test('an invited member sets a password, changes it, signs out and signs in', async ({ allowRefusal, page, partner, reader, server }) => {
  const email = `${randomUUID().slice(0, 8)}@example.com`;
  const openMenu = () => page.getByRole('button', { name: /: account$/ }).click();
  await reader.open(`${partner.platform.origin}/organizations/${partner.organizationId}/members`);
  await reader.press('Invite member');
  await reader.fill({ 'E-mail': email });
  await reader.expectAccessible();
  await reader.press('Invite');
  await reader.open(await reader.takeSecret('Pass this invitation on'));
  await reader.press('Sign out first');
  await reader.fill({ Password: 'the first password' });
  await reader.expectAccessible();
  await reader.press('Accept invitation');

  await openMenu();
  await page.getByRole('link', { name: 'Account' }).click();
  await reader.fill({ 'Current password': 'the first password', 'New password': 'the second password' });
  await reader.expectAccessible();
  await reader.press('Change password');
  await expect(page.getByText('Password changed')).toBeVisible();
  await openMenu();
  await reader.press('Sign out');
  await reader.expectHeading('Sign in');

  allowRefusal(401);
  await reader.open(partner.url('webhooks/events'));
  await reader.fill({ 'E-mail': email, Password: 'the first password' });
  await reader.press('Sign in');
  await expect(page.getByRole('alert')).toContainText('password');
  await expect(page.getByLabel('E-mail')).toHaveValue(email);
  await reader.expectAccessible();
  await reader.fill({ Password: 'the second password' });
  await reader.press('Sign in');
  await reader.expectHeading('Events');
  await reader.expectAccessible();

  await page.context().clearCookies();
  await reader.open(`${partner.platform.origin}/forgot-password`);
  await reader.expectAccessible();
  await reader.open(server.run('user', 'reset-link', email, '--public-url', partner.platform.origin));
  await reader.fill({ Password: 'the third password' });
  await reader.press('Set password');
  await expect(page.getByRole('button', { name: `${email}: account` })).toBeVisible();
});

test('an owner changes a role, removes a member and revokes an invitation', async ({ page, partner, reader }) => {
  await reader.signIn(await partner.signInLink('viewer'));
  await reader.signIn(await partner.signInLink('owner'));
  await reader.go('Members');
  await reader.press('Invite member');
  await reader.fill({ 'E-mail': 'invited@example.com' });
  await reader.press('Invite');
  await reader.takeSecret('Pass this invitation on');
  await reader.expectAccessible();
  await reader.press('Revoke');
  await expect(reader.rows('Invitations')).toHaveCount(0);

  const member = reader.rows('Members').filter({ hasText: 'viewer@example.com' });
  await member.getByRole('button', { name: 'Change role' }).click();
  await page.getByRole('combobox', { name: 'Role' }).selectOption('Developer');
  await reader.expectAccessible();
  await reader.press('Save');
  await expect(member).toContainText('Developer');
  await member.getByRole('button', { name: 'Remove' }).click();
  await expect(page.getByRole('dialog')).toContainText('lose access at once');
  await reader.press('Remove');
  await expect(member).toHaveCount(0);

  await reader.open(`${partner.platform.origin}/audit`);
  await expect(reader.rows('Audit log')).toContainText([/Removed.*owner@example\.com.*In the console/, /Revoked an invitation/, /With a platform key/]);
  await reader.expectAccessible();
});
