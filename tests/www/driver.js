// Drives the playground as a reader would: by the names of its controls, and by what it shows.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { after, before, describe, it } from 'node:test';
import { deflateSync } from 'node:zlib';
import { browsers, launch } from '../harness/browser.js';
import { cli } from '../harness/command.js';

const PATIENCE = 60_000;

export const DESKTOP = { width: 1280, height: 800 };
export const PHONE = { width: 390, height: 844 };

/** The playground as `tutti serve` serves it, with any further `options`. */
export async function servePlayground(options = []) {
  const server = spawn(process.execPath, [cli, 'serve', '--port', '0', ...options], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [url] = String(await once(server.stdout, 'data')).match(/http:\S+/);
  return { url, close: () => server.kill() };
}

/** What a link carries, made here without the playground's own code. */
export function shared(draft, version = 1) {
  const json = JSON.stringify({ language: 'js', ranks: 2, args: '', stdin: '', check: false, ...draft });
  return `#/editor?program=${version}.${deflateSync(json).toString('base64url')}`;
}

export class Tab {
  /** Uncaught errors, which fail the test. */
  errors = [];

  constructor(page, url) {
    this.page = page;
    this.url = url;
    page.setDefaultTimeout(PATIENCE);
    page.on('pageerror', (error) => this.errors.push(error.message));
  }

  /** Goes to a path of the playground, or to a whole URL. */
  open(path) {
    return this.page.goto(new URL(path, this.url).href);
  }

  /** The address from its `#` on. */
  address() {
    return this.page.evaluate(() => location.hash);
  }

  /** The button, link or label with this text, or the control with this `aria-label`. */
  control(name) {
    const find = (name) =>
      [
        ...document.querySelectorAll(
          'button, a, summary, label:has([type=radio]), input, select, textarea, canvas',
        ),
      ].find((element) => (element.ariaLabel ?? element.textContent.trim()) === name);
    return this.page
      .waitForFunction(find, { polling: 20 }, name)
      .catch((error) => assert.fail(`no control "${name}": ${error}`));
  }

  async press(name) {
    await (await this.control(name)).click();
  }

  /** What a field or a list holds. */
  async held(name) {
    return (await this.control(name)).evaluate(({ value }) => value);
  }

  async choose(name, value) {
    await (await this.control(name)).select(value);
  }

  async chord(modifier, key) {
    await this.page.keyboard.down(modifier);
    await this.page.keyboard.press(key);
    await this.page.keyboard.up(modifier);
  }

  async fill(name, text) {
    await (await this.control(name)).focus();
    await this.chord('Control', 'a');
    await this.page.keyboard.type(`${text}\n`);
  }

  /** Replaces the editor's text, as by pasting. */
  async write(source) {
    await (await this.page.waitForSelector('.cm-content')).focus();
    await this.chord('Control', 'a');
    await this.page.$eval(
      '.cm-content',
      (editor, source) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData('text/plain', source);
        // Firefox's ClipboardEvent drops the data that a script gives it.
        editor.dispatchEvent(Object.assign(new Event('paste'), { clipboardData }));
      },
      source,
    );
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  /** Waits until the text of some element matches, and gives the match. */
  async sees(selector, pattern) {
    const find = (selector, source, flags) =>
      [...document.querySelectorAll(selector)]
        .map((element) => element.textContent)
        .find((text) => new RegExp(source, flags).test(text));
    try {
      const found = await this.page.waitForFunction(
        find,
        { polling: 20 },
        selector,
        pattern.source,
        pattern.flags,
      );
      return (await found.jsonValue()).match(pattern);
    } catch {
      return assert.fail(
        `no ${selector} matches ${pattern} in:\n${await this.page.evaluate(() => document.body.textContent.slice(-2000))}`,
      );
    }
  }

  /** Waits until the view has caught up with its controls. */
  async settled() {
    await this.page.evaluate(async () => {
      for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    });
    await this.page.waitForSelector('[aria-busy=false]');
  }

  /** The text of the lines that are marked as errors. */
  async markedLines() {
    await this.page.waitForSelector('.cm-lint-marker-error');
    return this.texts('.cm-line:has(.cm-lintRange-error, .cm-lintPoint-error)');
  }

  /** The URLs that the page has loaded. */
  loaded() {
    return this.page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  }
}

/**
 * Defines tests for each of the browsers `where`. Each test gets a tab with empty storage, and can open more.
 * `body` is called with `test(name, async (tab, newTab) => …)`. `newTab()` has storage of its own, as on another
 * machine, and `newTab(tab)` shares that of `tab`. Of two that share it, drive one after `page.bringToFront()`.
 */
export function playground(where, body, launchOptions) {
  for (const name of where.filter((name) => browsers.includes(name))) {
    describe(name, () => {
      let browser, server;
      before(async () => {
        server = await servePlayground();
        browser = await launch(name, { defaultViewport: DESKTOP, ...launchOptions });
      });
      after(async () => {
        server.close();
        await browser?.close();
      });
      body((title, steps) =>
        it(title, { timeout: 3 * PATIENCE }, async (t) => {
          const tabs = [];
          async function newTab(beside) {
            const context = beside?.page.browserContext() ?? (await browser.createBrowserContext());
            if (!beside) t.after(() => context.close());
            tabs.push(new Tab(await context.newPage(), server.url));
            return tabs.at(-1);
          }
          await steps(await newTab(), newTab);
          assert.deepEqual(
            tabs.flatMap(({ errors }) => errors),
            [],
          );
        }),
      );
    });
  }
}
