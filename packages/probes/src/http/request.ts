import { unescape } from 'node:querystring';
import type { Check } from '@probectl/contracts';
import { unknown } from '../run/fault.ts';
import type { RunSecrets } from '../secrets/run-secrets.ts';

/** One request of a redirect chain. */
export interface Hop {
  readonly url: URL;
  readonly method: string;
  readonly body?: { readonly bytes: Buffer; readonly type: string; readonly holdsSecret: boolean };
}

/** By lower-case name, each with the name as it was written. */
export type Headers = Map<string, readonly [name: string, value: string]>;

const DEFAULT_HEADERS = [
  ['User-Agent', 'probectl'],
  ['Accept', '*/*'],
  ['Accept-Encoding', 'gzip, deflate, br'],
  ['Connection', 'close'],
] as const;
const DESCRIBES_BODY = new Set(['content-length', 'transfer-encoding', 'content-type']);

export function firstHop(check: Check, url: URL, secrets: RunSecrets): Hop {
  const { method = 'GET', body: template, headers = {} } = check.http ?? {};
  if (template === undefined) return { url, method };
  const text = secrets.fill(template);
  const type = Object.entries(headers).find(([name]) => /^content-type$/i.test(name))?.[1];
  const usualType = /^\s*[{[]/.test(text)
    ? 'application/json'
    : 'application/x-www-form-urlencoded';
  return {
    url,
    method,
    body: {
      bytes: Buffer.from(text),
      type: type === undefined ? usualType : headerValue('Content-Type', type, secrets),
      holdsSecret: text !== template || Boolean(type?.includes('${secret:')),
    },
  };
}

/** What the check adds to requests for its own origin, and for no other. */
export function ownHeaders(check: Check, url: URL, secrets: RunSecrets): Headers {
  const headers: Headers = new Map();
  addBasicAuth(headers, url, secrets);
  for (const [name, template] of Object.entries(check.http?.headers ?? {})) {
    const key = name.toLowerCase();
    const bodiless = key === 'content-type' && check.http?.body === undefined;
    if (DESCRIBES_BODY.has(key) && !bodiless) continue;
    headers.set(key, [name, headerValue(name, template, secrets)]);
  }
  return headers;
}

/** The header lines of one request, as name, value, name, value. */
export function headerLines(
  hop: Hop,
  own: Headers | undefined,
  cookies: string,
  secrets: RunSecrets,
): string[] {
  const headers: Headers = new Map();
  const set = (name: string, value: string): unknown =>
    headers.set(name.toLowerCase(), [name, value]);
  set('Host', hop.url.host);
  for (const [name, value] of DEFAULT_HEADERS) set(name, value);
  addBasicAuth(headers, hop.url, secrets);
  for (const [key, header] of own ?? []) headers.set(key, header);
  if (cookies) set('Cookie', [own?.get('cookie')?.[1], cookies].filter(Boolean).join('; '));
  if (hop.body) set('Content-Type', hop.body.type);
  if (hop.body || hop.method.startsWith('P'))
    set('Content-Length', `${hop.body?.bytes.length ?? 0}`);
  const lines: string[] = [];
  for (const [name, value] of headers.values()) lines.push(name, value);
  return lines;
}

function addBasicAuth(headers: Headers, { username, password }: URL, secrets: RunSecrets): void {
  if (!username && !password) return;
  const pair = `${unescape(username)}:${unescape(password)}`;
  secrets.hide(pair);
  secrets.hide(unescape(password));
  headers.set('authorization', ['Authorization', `Basic ${Buffer.from(pair).toString('base64')}`]);
}

/** Node writes a header's characters as single bytes; servers expect UTF-8. */
function headerValue(name: string, template: string, secrets: RunSecrets): string {
  const value = secrets.fill(template);
  if (/^[\t\P{Cc}]*$/u.test(value)) return Buffer.from(value).toString('latin1');
  throw unknown('secret_invalid', `A secret in the header ${name} must be one line of text`);
}
