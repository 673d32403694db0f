// Chromium's own DevTools front end, headless, worked with the mouse and the keyboard.
import { execSync } from 'node:child_process';
import { chromium } from 'playwright-core';
import { noteDeath } from '../support/deaths.mjs';

export const browserPath = execSync('command -v chromium || true', { encoding: 'utf8' }).trim();

export function launchBrowser() {
  return chromium.launchPersistentContext('', {
    executablePath: browserPath,
    args: ['--disable-gpu', '--disable-quic'],
    viewport: { width: 1200, height: 860 },
    timeout: 120_000,
  });
}

export class DevTools {
  /** `address` is a websocket URL without its scheme. */
  static async open(t, browser, address) {
    const died = () => noteDeath(t, 'the browser died');
    const page = await browser.newPage().catch((error) => {
      died();
      throw error;
    });
    page.on('crash', died).on('close', died);
    t.after(() => page.off('close', died).close());
    page.setDefaultTimeout(30_000);
    await page.goto(`devtools://devtools/bundled/js_app.html?v8only=true&panel=sources&ws=${address}`);
    // Native menus are outside the page.
    await page.evaluate(async () => (await import('./ui/legacy/legacy.js')).ContextMenu.ContextMenu.useSoftMenu = true);
    return new DevTools(page);
  }

  constructor(page) {
    this.page = page;
    this.keyboard = page.keyboard;
  }

  /** The first visible element of a kind that has this text. Using it waits for it. */
  find(selector, hasText) {
    return this.page.locator(`${selector}:visible`, { hasText }).first();
  }

  see(selector, hasText) {
    return this.find(selector, hasText).waitFor();
  }

  /** The front end drops input that arrives while it redraws, so `act` is tried until it shows. */
  async insist(act, outcome) {
    for (let tries = 1; ; tries++) {
      try {
        await act();
        return await outcome.waitFor({ timeout: 2000 * tries });
      } catch (error) {
        if (tries === 5) throw error;
        if (await outcome.isVisible()) return;
      }
    }
  }

  /** For a widget that ignores keys in its first moments. */
  settle() {
    return this.page.waitForTimeout(300);
  }

  /** Waits until the selected frame is at this place, and the editor shows it. */
  async stoppedAt(file, program, text) {
    await this.see('.call-frame-item.selected', new RegExp(`${file}:${program.line(text)}$`));
    await this.see('.cm-executionLine', text);
  }

  variable(text) {
    return this.find('[jslog*="sources.scope-chain"] [role=treeitem]', text);
  }

  lineNumber(line) {
    return this.find('.cm-lineNumbers .cm-gutterElement', new RegExp(`^${line}$`));
  }

  async choose(element, item) {
    await element.click({ button: 'right' });
    await this.find('.soft-context-menu-item', item).click();
  }

  async toggleBreakpoint(line) {
    await this.lineNumber(line).click();
  }

  /** `kind` is the item of the line number's menu. */
  async addBreakpoint(line, kind, expression) {
    await this.choose(this.lineNumber(line), kind);
    await this.find('.sources-edit-breakpoint-dialog .cm-content').click();
    await this.enter(expression);
    await this.see('.breakpoint-item', new RegExp(`${line}\\s*$`));
  }

  /** Escape toggles the drawer, which an earlier session in this browser may have left open. */
  async openConsole() {
    const prompt = this.find('#console-prompt .cm-content');
    if (!(await prompt.isVisible())) await this.keyboard.press('Escape');
    await prompt.click();
  }

  async enter(text) {
    await this.keyboard.insertText(text);
    await this.keyboard.press('Enter');
  }
}
