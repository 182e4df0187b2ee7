import { AxeBuilder } from '@axe-core/playwright';
import { test as base, expect, type Page } from '@playwright/test';
import { encodeLink, type Work } from '../src/link/format';

const SURFACES = { light: 'rgb(255, 255, 255)', dark: 'rgb(23, 26, 33)' };

/** The playground, as a user sees it. */
export class App {
  constructor(readonly page: Page) {}

  get status() {
    return this.page.getByRole('contentinfo');
  }
  get editor() {
    return this.page.getByRole('region', { name: 'Input' }).locator('.view-lines');
  }
  get pipeline() {
    return this.page.getByRole('combobox', { name: 'Pipeline', exact: true });
  }
  get diff() {
    return this.page.getByRole('region', { name: 'Diff' });
  }
  get added() {
    return this.diff.locator('.added .text');
  }
  get removed() {
    return this.diff.locator('.removed .text');
  }
  get reasons() {
    return this.page.getByRole('region', { name: 'Reasons' });
  }
  get notices() {
    return this.page.locator('.notices');
  }

  get recent() {
    return this.page.getByRole('list', { name: 'Recent work' }).getByRole('listitem');
  }

  /** Opens the one entry under Recent that has this text. */
  async openRecent(hasText: string | RegExp) {
    await this.button('Recent').click();
    await this.recent.filter({ hasText }).getByRole('button').first().click();
  }

  button(name: string | RegExp) {
    return this.page.getByRole('button', { name, exact: true });
  }

  step(name: string) {
    return this.page.getByRole('navigation', { name: 'Steps' }).getByRole('button', { name });
  }

  get functionPicker() {
    return this.page.getByRole('button', { name: /^Function: / });
  }

  async chooseFunction(name: string) {
    await this.functionPicker.click();
    await this.page.keyboard.type(name);
    await this.page.keyboard.press('Enter');
  }

  /** The rows of the list that takes the place of the buttons of a long pipeline. */
  get stepRows() {
    return this.page.getByRole('listbox', { name: 'Passes' }).getByRole('option');
  }

  /** Opens the site, with this work as a link if any is given. */
  async open(work?: Work) {
    await this.page.goto(work ? `./${encodeLink(work)}` : './');
    await this.ready();
  }

  async ready() {
    await expect(this.editor).toBeVisible();
    await expect(this.status).toHaveAttribute('aria-busy', 'false');
  }

  /** Replaces the whole text, through the clipboard. */
  async paste(text: string) {
    await this.page.evaluate((copied) => navigator.clipboard.writeText(copied), text);
    await this.editor.click();
    await this.page.keyboard.press('ControlOrMeta+a');
    await this.page.keyboard.press('ControlOrMeta+v');
  }

  async typeAtEnd(text: string) {
    await this.editor.click();
    await this.page.keyboard.press('ControlOrMeta+End');
    await this.page.keyboard.type(text);
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  async share() {
    await this.button('Share').click();
    await expect(this.page.getByText('Link copied')).toBeVisible();
    await this.page.keyboard.press('Escape');
    return this.clipboard();
  }

  /** Runs axe on the part of the page that a selector names. */
  async expectAccessible(within = 'html') {
    const { violations } = await new AxeBuilder({ page: this.page })
      .options({ resultTypes: ['violations'] })
      .include(within)
      // The other mode opens a second page for each run, which only frames need.
      .setLegacyMode(this.page.frames().length === 1)
      .analyze();
    const serious = violations.filter(
      ({ impact }) => impact === 'serious' || impact === 'critical',
    );
    expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
  }

  async expectAccessibleInBothThemes(within?: string) {
    const editor = this.page.locator('.monaco-editor').first();
    for (const colorScheme of ['dark', 'light'] as const) {
      await this.page.emulateMedia({ colorScheme });
      await expect(editor).toHaveCSS('background-color', SURFACES[colorScheme]);
      await this.expectAccessible(within);
    }
  }
}

/** Every test fails on an uncaught error, a CSP violation, or a request to another host. */
export const test = base.extend<{ app: App }>({
  app: async ({ page }, provide) => {
    const faults: string[] = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => {
      if (message.text().includes('Content Security Policy')) faults.push(message.text());
    });
    page.on('request', (request) => {
      if (!/^(http:\/\/127\.0\.0\.1:|data:|blob:)/.test(request.url())) faults.push(request.url());
    });
    await provide(new App(page));
    expect(faults).toEqual([]);
  },
});

export { expect };
