import { readFileSync } from 'node:fs';
import type { Page } from '@playwright/test';
import { encodeLink, type Work } from '../src/link/format';

export const example = (file: string) => readFileSync(`examples/passes/${file}`, 'utf8');

/** Work whose pass, `mine`, has this body, which starts on line 3. */
export function workWith(body: string, top = ''): Work {
  const pass = `import * as ir from 'irlab/pass'; ${top}
export default ir.definePass({ name: 'mine', run(fn, cx) {
${body}
} });`;
  return { source: example('starter.ll'), pipeline: 'mine', pass };
}

/** The My pass tab, as a user sees it. */
export class MyPass {
  constructor(private readonly page: Page) {}

  get tab() {
    return this.page.getByRole('tab', { name: 'My pass' });
  }
  get panel() {
    return this.page.getByRole('tabpanel', { name: 'My pass' });
  }
  get editor() {
    return this.panel.locator('.view-lines').first();
  }
  get console() {
    return this.page.getByRole('region', { name: 'Console' });
  }
  get runButton() {
    return this.page.getByRole('button', { name: 'Run this pass' });
  }

  /** Follows a link with a pass in it, and agrees to run that. */
  async openAndRun(work: Work) {
    await this.page.goto(`./${encodeLink(work)}`);
    await this.runButton.click();
  }

  /** Types on a new line below the one that has this text. */
  async typeBelow(line: string, text: string) {
    await this.editor.getByText(line).first().click();
    await this.page.keyboard.press('End');
    await this.page.keyboard.press('Enter');
    await this.page.keyboard.type(text);
  }
}
