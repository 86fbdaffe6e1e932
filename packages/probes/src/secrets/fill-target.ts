import { parseTarget, type Target } from '@probectl/contracts';
import { unknown } from '../run/fault.ts';
import type { RunSecrets } from './run-secrets.ts';

const PARTS = /^([^/]*\/\/)([^/?#]*@)?([^/?#]*)([^?#]*)(.*)$/s;

/** Parses a target, with each secret escaped for its part: a password may hold `@`, `/` or `&`. */
export function fillTarget(template: string, secrets: RunSecrets): Target {
  const [, scheme = '', user = '', host = '', path = '', query = ''] = PARTS.exec(template) ?? [];
  const target = parseTarget(
    scheme +
      secrets.fill(user, encodeURIComponent) +
      secrets.fill(host) +
      secrets.fill(path, (value) => value.split('/').map(encodeURIComponent).join('/')) +
      secrets.fill(query, encodeURIComponent),
  );
  if (target.kind !== 'invalid') return target;
  throw unknown('secret_invalid', `With its secrets filled in, the target ${target.message}`);
}
