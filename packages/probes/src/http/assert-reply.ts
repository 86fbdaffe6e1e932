import { STATUS_CODES } from 'node:http';
import type { Expect } from '@probectl/contracts';
import { down, type Fault } from '../run/fault.ts';
import type { Run } from '../run/run.ts';
import { assertJson } from './assert-json.ts';
import { bodyText } from './body-text.ts';
import { headerTexts, type Reply } from './exchange.ts';
import { matchPattern } from './match-pattern.ts';

export function needsBody(expect: Expect): boolean {
  return Boolean(expect.body_contains ?? expect.body_matches ?? expect.json);
}

/** What is wrong with a reply's status or headers. `route` says how the reply was reached. */
export function headFault(
  run: Run,
  reply: Reply,
  expect: Expect,
  route: string,
): Fault | undefined {
  const { status } = reply;
  if (!(expect.status?.includes(status) ?? (status >= 200 && status < 300))) {
    const got = `${status} ${STATUS_CODES[status] ?? ''}`.trim();
    const wanted = expect.status?.join(' or ') ?? '2xx';
    return down('status_mismatch', `Got HTTP ${got}${route}; expected ${wanted}`);
  }
  for (const [name, wanted] of Object.entries(expect.headers ?? {})) {
    const values = headerTexts(reply, name);
    if (values.length === 0) return down('header_mismatch', `The header ${name} is missing`);
    const value = values.join(', ');
    if (value.toLowerCase().includes(wanted.toLowerCase())) continue;
    // A session cookie is a credential, though not one of ours.
    const seen = /^set-cookie$/i.test(name) ? '' : `; it is ${run.quote(value)}`;
    return down('header_mismatch', `The header ${name} lacks ${JSON.stringify(wanted)}${seen}`);
  }
  return undefined;
}

export async function assertBody(run: Run, reply: Reply, expect: Expect): Promise<void> {
  const text = bodyText(reply);
  const body = `The body (${text.length} characters)`;
  if (expect.body_contains && !text.includes(expect.body_contains)) {
    throw down('body_mismatch', `${body} does not contain ${JSON.stringify(expect.body_contains)}`);
  }
  if (expect.json) assertJson(run, text, expect.json);
  if (expect.body_matches && !(await matchPattern(run, expect.body_matches, text))) {
    throw down('body_mismatch', `${body} does not match /${expect.body_matches}/`);
  }
}
