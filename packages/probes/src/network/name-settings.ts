import { isIP } from 'node:net';

/** What a machine's `hosts` and `resolv.conf` say about turning names into addresses. */
export interface NameSettings {
  readonly hosts: ReadonlyMap<string, readonly string[]>;
  readonly search: readonly string[];
  readonly ndots: number;
}

export function parseNameSettings(hostsFile: string, resolvConf: string): NameSettings {
  const hosts = new Map<string, string[]>();
  for (const [address = '', ...names] of linesOf(hostsFile)) {
    if (!isIP(address)) continue;
    for (const name of names) hosts.set(name, [...(hosts.get(name) ?? []), address]);
  }
  let search: string[] = [];
  let ndots = 1;
  for (const [keyword, ...values] of linesOf(resolvConf)) {
    if (keyword === 'search' || keyword === 'domain') {
      search = values.map((domain) => domain.replace(/\.$/, '')).filter(Boolean);
    } else if (keyword === 'options') {
      ndots = Number(/\bndots:(\d+)/.exec(values.join(' '))?.[1] ?? ndots);
    }
  }
  return { hosts, search, ndots };
}

/** The names to ask for, in the C library's order. */
export function searchOrder(host: string, { search, ndots }: NameSettings): string[] {
  if (host.endsWith('.')) return [host.slice(0, -1)];
  const qualified = search.map((domain) => `${host}.${domain}`);
  return host.split('.').length > ndots ? [host, ...qualified] : [...qualified, host];
}

function linesOf(text: string): string[][] {
  return text
    .toLowerCase()
    .split('\n')
    .map((line) =>
      line
        .replace(/[#;].*/s, '')
        .trim()
        .split(/\s+/),
    );
}
