import { isIPv6, SocketAddress } from 'node:net';
import { domainToASCII } from 'node:url';
import type { DnsRecordType } from '@probectl/contracts';
import type { Answer } from 'dns-packet';

/** A record's data as `dig +short` prints it, less quotes and trailing dots. */
export function formatAnswer(record: Answer): string {
  switch (record.type) {
    case 'A':
    case 'CNAME':
    case 'NS':
    case 'PTR':
      return record.data;
    case 'AAAA':
      return comparable(record.data);
    case 'MX':
      return `${record.data.preference} ${record.data.exchange}`;
    case 'SRV':
      return [record.data.priority, record.data.weight, record.data.port, record.data.target].join(
        ' ',
      );
    case 'CAA':
      return `${record.data.flags} ${record.data.tag} ${record.data.value}`;
    case 'SOA': {
      const { mname, rname, serial, refresh, retry, expire, minimum } = record.data;
      return [mname, rname, serial, refresh, retry, expire, minimum].join(' ');
    }
    case 'TXT':
      return Buffer.concat([record.data].flat().map((part) => Buffer.from(part))).toString();
    default:
      return '';
  }
}

/** Those of `expected` that are not among `answers`. An MX or SRV may be given by its host alone. */
export function missingAnswers(
  type: DnsRecordType,
  answers: readonly string[],
  expected: readonly string[],
): string[] {
  const normal = type === 'TXT' ? comparableText : comparable;
  const present = new Set(answers.map(normal));
  if (type === 'MX' || type === 'SRV') {
    for (const answer of answers) present.add(normal(answer.slice(answer.lastIndexOf(' ') + 1)));
  }
  return expected.filter((answer) => !present.has(normal(answer)));
}

function comparable(answer: string): string {
  return answer
    .trim()
    .split(/\s+/)
    .map((field) => {
      if (isIPv6(field)) return new SocketAddress({ address: field, family: 'ipv6' }).address;
      const ascii = /\P{ASCII}/u.test(field) ? domainToASCII(field) || field : field;
      return ascii.toLowerCase().replace(/^"|"$|\.$/g, '');
    })
    .join(' ');
}

function comparableText(answer: string): string {
  return answer
    .replace(/^"(.*)"$/s, (_, parts: string) => parts.replaceAll('" "', ''))
    .toLowerCase();
}
