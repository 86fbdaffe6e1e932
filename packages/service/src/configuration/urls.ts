import { parseHostList } from '@probectl/ha-core';
import { z } from 'zod';

export interface NatsAddress {
  /** Each `host:port`. */
  readonly servers: readonly string[];
  readonly tls: boolean;
  readonly user?: string;
  readonly password?: string;
}

const ENCODE_HINT = 'with any of "@/:,#?%" in the password percent-encoded';

/** A "/" in the password would make part of it pass for a host, and so reach the logs. */
const STRAY_AT_SIGN = /:\/\/[^/]*\/[^?]*@/;

export const databaseUrlSchema = z.string().superRefine((url, context) => {
  const malformed = `must be like postgres://user:password@host:5432/probectl, ${ENCODE_HINT}`;
  try {
    parseHostList(url);
    if (STRAY_AT_SIGN.test(url)) context.addIssue(malformed);
  } catch (error) {
    const namesFile = typeof (error as NodeJS.ErrnoException).syscall === 'string';
    context.addIssue(namesFile ? 'names a certificate or key file that cannot be read' : malformed);
  }
});

function decoded(text: string): string | undefined {
  try {
    return decodeURIComponent(text);
  } catch {
    return undefined;
  }
}

/** Whole URLs, or one URL followed by more hosts. They share one set of credentials. */
export const natsUrlSchema = z.string().transform((value, context): NatsAddress => {
  const refuse = (message: string): never => {
    context.addIssue(message);
    return z.NEVER;
  };
  const malformed = `must be like nats://user:password@host:4222, ${ENCODE_HINT}`;
  const urls: URL[] = [];
  for (const entry of value.split(/[\s,]+/).filter(Boolean)) {
    const url = URL.parse(urls.length > 0 && !entry.includes('://') ? `nats://${entry}` : entry);
    const valid = url && /^(nats|tls):$/.test(url.protocol) && url.hostname;
    if (!valid || url.pathname.length > 1 || url.search || url.hash) return refuse(malformed);
    urls.push(url);
  }
  const [first, ...others] = urls.filter((url) => url.username);
  if (others.some((url) => url.username !== first?.username || url.password !== first.password)) {
    return refuse('must give every server the same user and password');
  }
  const user = decoded(first?.username ?? '');
  const password = decoded(first?.password ?? '');
  if (urls.length === 0 || user === undefined || password === undefined) return refuse(malformed);
  return {
    servers: urls.map((url) => `${url.hostname}:${url.port || 4222}`),
    tls: urls.some((url) => url.protocol === 'tls:'),
    user: user || undefined,
    password: password || undefined,
  };
});
