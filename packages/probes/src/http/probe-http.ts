import type { Socket } from 'node:net';
import type { Check } from '@probectl/contracts';
import { CookieJar } from 'tough-cookie';
import { dial } from '../network/dial.ts';
import { down, type Fault } from '../run/fault.ts';
import type { Run } from '../run/run.ts';
import { handshake, type TlsSettings } from '../tls/handshake.ts';
import { assertBody, headFault, needsBody } from './assert-reply.ts';
import { exchange, headerTexts, headerValues, type Reply } from './exchange.ts';
import { followRedirect, REDIRECT_STATUSES } from './redirect.ts';
import { firstHop, headerLines, ownHeaders } from './request.ts';

/** As in browsers. A URL may rightly come up twice, once a cookie is set, so only length counts. */
const MAX_REDIRECTS = 20;
const MAX_COOKIES_PER_REPLY = 50;
const MAX_COOKIE_BYTES = 8_192;
const UNSENDABLE = /[^\t -~\x80-\xff]/;

export async function probeHttp(run: Run, check: Check, target: URL): Promise<void> {
  const expect = check.expect ?? {};
  const own = ownHeaders(check, target, run.secrets);
  let hop = firstHop(check, target, run.secrets);
  let jar: CookieJar | undefined;

  for (let redirects = 0; ; redirects++) {
    const atHome = redirects === 0 || hop.url.origin === target.origin;
    const cookies = jar?.getCookieStringSync(hop.url.href) ?? '';
    const headers = headerLines(hop, atHome ? own : undefined, cookies, run.secrets);
    const socket = await connect(run, hop.url, tlsSettingsFor(check, target, hop.url));

    const withheld = !atHome && own.size > 0 ? ", which is not sent the check's headers" : '';
    const route = redirects === 0 ? '' : ` after a redirect to ${hop.url.origin}${withheld}`;
    let location: string | undefined;
    let fault: Fault | undefined;
    const reply = await exchange(run, socket, hop, headers, (head) => {
      run.findings.status = head.status;
      location = check.http?.follow_redirects === false ? undefined : locationOf(head);
      if (!location) fault = headFault(run, head, expect, route);
      if (location || fault) return 'skip';
      return needsBody(expect) ? 'keep' : 'discard';
    });
    socket.destroy();

    if (!location) {
      run.stopClock();
      // A switch of protocols has no body to plan for, so its head is judged only now.
      if (reply.status === 101) fault = headFault(run, reply, expect, route);
      if (fault) throw fault;
      if (needsBody(expect)) await assertBody(run, reply, expect);
      return;
    }
    if (redirects === MAX_REDIRECTS) {
      throw down(
        'too_many_redirects',
        `Still redirected after ${MAX_REDIRECTS} hops, last by ${hop.url.host}; look for a loop`,
      );
    }
    for (const cookie of headerValues(reply, 'set-cookie').slice(0, MAX_COOKIES_PER_REPLY)) {
      if (cookie.length > MAX_COOKIE_BYTES || UNSENDABLE.test(cookie)) continue;
      jar ??= new CookieJar(undefined, { looseMode: true, allowSpecialUseDomain: true });
      jar.setCookieSync(cookie, hop.url.href, { ignoreError: true });
    }
    hop = followRedirect(hop, reply.status, location);
  }
}

function locationOf(reply: Reply): string | undefined {
  return REDIRECT_STATUSES.has(reply.status) ? headerTexts(reply, 'location')[0] : undefined;
}

/**
 * `tls` describes the target: its origin or, for an http:// target, its host's HTTPS. Any other
 * origin is verified under its own name, by the system's authorities or the check's.
 */
function tlsSettingsFor({ tls }: Check, target: URL, url: URL): TlsSettings {
  if (!tls) return {};
  const isTarget =
    target.protocol === 'http:' ? url.hostname === target.hostname : url.origin === target.origin;
  return isTarget ? tls : { ca: tls.ca, withSystem: true };
}

async function connect(run: Run, url: URL, tls: TlsSettings): Promise<Socket> {
  const secure = url.protocol === 'https:';
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const socket = await dial(run, host, Number(url.port || (secure ? 443 : 80)));
  return secure ? handshake(run, socket, host, tls, ['http/1.1']) : socket;
}
