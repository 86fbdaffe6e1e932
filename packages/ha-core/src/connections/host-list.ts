import type { ClientConfig } from 'pg';
import { parseIntoClientConfig } from 'pg-connection-string';

const MAX_HOSTS = 32;
const URL_PARTS = /^(postgres(?:ql)?:\/\/(?:[^/?]*@)?)([^/?@]*)([/?].*)?$/i;

export interface Endpoint {
  /** `host:port`, safe to log. */
  readonly address: string;
  /** Equal for two endpoints that would open the same session. Holds the password. */
  readonly url: string;
  readonly config: ClientConfig;
}

/** Splits libpq's `postgres://user:password@a:5432,b:5432/db` into one endpoint per host. */
export function parseHostList(url: string): Endpoint[] {
  const [, before, hostList, after = ''] = URL_PARTS.exec(url) ?? [];
  const hosts = [...new Set(hostList?.split(',').map((host) => host.trim()))];
  const wellFormed = (host: string): boolean =>
    host === '' ? hosts.length === 1 : URL.canParse(`postgres://${host}`);
  // The parser's own errors can carry the URL, password and all, so none is passed on.
  if (!before || hosts.length > MAX_HOSTS || !hosts.every(wellFormed)) {
    throw new TypeError(
      `must look like postgres://user:password@host:5432/database, with at most ${MAX_HOSTS} ` +
        'hosts between commas, and any / ? # in the password percent-encoded',
    );
  }
  return hosts.map((host) => {
    const single = before + host + after;
    const config = parseIntoClientConfig(single);
    config.host = config.host?.replace(/^\[(.*)\]$/, '$1');
    return { address: `${config.host || 'localhost'}:${config.port ?? 5432}`, url: single, config };
  });
}
