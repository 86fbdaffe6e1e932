import { domainToASCII } from 'node:url';

export const DNS_RECORD_TYPES = [
  'A',
  'AAAA',
  'CAA',
  'CNAME',
  'MX',
  'NS',
  'PTR',
  'SOA',
  'SRV',
  'TXT',
] as const;
export type DnsRecordType = (typeof DNS_RECORD_TYPES)[number];

/** Hosts are in ASCII form, and IPv6 addresses have no brackets. */
export type Target =
  | { readonly kind: 'http'; readonly url: URL }
  | { readonly kind: 'tcp' | 'tls'; readonly host: string; readonly port: number }
  | {
      readonly kind: 'dns';
      /** Absent in `dns:///name`, which asks the system's resolver. */
      readonly resolver?: { readonly host: string; readonly port: number };
      readonly name: string;
      readonly type: DnsRecordType;
    };

export type ParsedTarget = Target | { readonly kind: 'invalid'; readonly message: string };

const FORMS =
  'https://host/path, http://host/path, tcp://host:port, tls://host:port or dns://resolver/name?type=A';

/** Reads a check's `target`. No message quotes it, since it may hold a password. */
export function parseTarget(target: string): ParsedTarget {
  const scheme = /^([a-z]+):\/\//i.exec(target)?.[1]?.toLowerCase();
  if (scheme === 'icmp') return invalid('is ICMP, which this version cannot probe; use tcp://');
  if (!scheme || !['http', 'https', 'tcp', 'tls', 'dns'].includes(scheme)) {
    return invalid(`must look like ${FORMS}`);
  }
  // The URL parser would drop these, and join two lines into one address.
  if (/\p{Cc}/u.test(target)) return invalid('must be one line, with no tab or control character');
  const url = URL.parse(target);
  if (!url || url.port === '0') return invalid('has a host or port that is not valid');
  if (/[{}$]/.test(url.hostname)) {
    return invalid('has a placeholder in its host; fill it in, as only ${secret:NAME} is replaced');
  }
  if (/[,;"'`()*!&=+]/.test(url.hostname)) return invalid('has a host or port that is not valid');
  if (scheme === 'http' || scheme === 'https') return { kind: 'http', url };
  if (url.username || url.password || url.hash) {
    return invalid(`cannot have a user, password or #fragment with ${scheme}://; remove it`);
  }
  return scheme === 'dns' ? dnsTarget(url) : socketTarget(scheme === 'tcp' ? 'tcp' : 'tls', url);
}

function socketTarget(kind: 'tcp' | 'tls', url: URL): ParsedTarget {
  const host = hostOf(url);
  if (!host) return invalid(`needs a valid host, as in ${kind}://db.example:5432`);
  if (!url.port && kind === 'tcp') return invalid('needs a port, as in tcp://db.example:5432');
  if (url.pathname.length > 1 || url.search) {
    return invalid(`cannot have a path or query with ${kind}://; remove it, or use https://`);
  }
  return { kind, host, port: Number(url.port || 443) };
}

function dnsTarget(url: URL): ParsedTarget {
  const name = domainToASCII(url.pathname.slice(1)).replace(/\.$/, '');
  if (name.length > 253 || !/^[\w*-]{1,63}(?:\.[\w-]{1,63})*$/.test(name)) {
    return invalid('needs a valid name to look up, as in dns://192.0.2.53/shop.example?type=A');
  }
  const parameters = [...url.searchParams];
  if (parameters.length > 1 || parameters.some(([key]) => key.toLowerCase() !== 'type')) {
    return invalid('takes one parameter, "type", as in dns://192.0.2.53/shop.example?type=A');
  }
  const asked = parameters[0]?.[1].toUpperCase() ?? 'A';
  const type = DNS_RECORD_TYPES.find((known) => known === asked);
  if (!type) return invalid(`must have one of these types: ${DNS_RECORD_TYPES.join(', ')}`);
  if (!url.hostname) return { kind: 'dns', name, type };
  const host = hostOf(url);
  if (!host) return invalid('has a resolver that is not a valid host');
  return { kind: 'dns', resolver: { host, port: Number(url.port || 53) }, name, type };
}

/** The URL standard normalises hosts only for its own schemes. */
function hostOf(url: URL): string {
  return domainToASCII(url.hostname).replace(/^\[|\]$/g, '');
}

function invalid(message: string): ParsedTarget {
  return { kind: 'invalid', message };
}
