import { waitFor } from '@probectl/devstack/testing';
import type { Browser, BrowserContextOptions, Locator, Page } from 'playwright-core';

export const PATIENCE_MS = 90_000;

/** What no page may ever do. Every tab adds to it, and every test ends by finding it empty. */
export const offences: string[] = [];

/** A tab of a browser profile of its own, watched for what the console promises never to do. */
export async function openTab(browser: Browser, url: string, options: BrowserContextOptions = {}) {
  const context = await browser.newContext({
    locale: 'en-US',
    reducedMotion: 'reduce',
    ...options,
  });
  context.setDefaultTimeout(PATIENCE_MS);
  context.on('request', (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin)
      offences.push(`asked ${request.url()}`);
  });
  context.on('weberror', (error) => offences.push(`threw ${error.error().stack}`));
  await context.exposeFunction('offend', (what: string) => offences.push(what));
  await context.addInitScript(`
    addEventListener('securitypolicyviolation', (event) =>
      offend('broke ' + event.violatedDirective + ' with ' + event.blockedURI));
    new MutationObserver(() => {
      if (document.querySelector('[data-injected]')) offend('took text for markup');
    }).observe(document, { childList: true, subtree: true });
  `);
  const page = await context.newPage();
  await page.goto(url);
  return page;
}

/** Waits until the element's text has all of these. */
export function expectText(element: Locator, ...parts: (string | RegExp)[]) {
  const has = async () => {
    const text = (await element.allInnerTexts()).join('\n');
    for (const part of parts) expect(text).toMatch(part);
    return true;
  };
  return waitFor(`the text ${parts.join(', ')}`, has, { timeoutMs: PATIENCE_MS });
}

export function expectRows(page: Page, names: string[]) {
  const are = async () => {
    expect(await page.locator('.row-link').allTextContents()).toEqual(names);
    return true;
  };
  return waitFor(`the rows ${names.join(', ')}`, are, { timeoutMs: PATIENCE_MS });
}

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });
export const link = (within: Page | Locator, name: string) =>
  within.getByRole('link', { name, exact: true });
export const card = (page: Page, name: string) => page.getByRole('region', { name, exact: true });
export const figure = (page: Page, name: string) => page.getByRole('group', { name, exact: true });
export const field = (within: Page | Locator, name: string) =>
  within.getByLabel(name, { exact: true });

export async function fill(within: Page | Locator, values: Record<string, string>) {
  for (const [name, value] of Object.entries(values)) {
    // Behind a modal that has yet to close, `fill` types nothing, and reports no error.
    await field(within, name).click({ trial: true });
    await field(within, name).fill(value);
  }
}
