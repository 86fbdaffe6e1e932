import { randomUUID } from 'node:crypto';
import type { Check } from '@probectl/contracts';
import type { CheckVersion } from './stored-check.ts';

/** The fields that decide what a probe finds. A new label or name leaves results standing. */
const PROBED = ['target', 'timeout', 'http', 'tls', 'expect'] as const;

/** JSON text in which the order of keys makes no difference. */
export function canonicalJson(value: unknown): string | undefined {
  return JSON.stringify(value, (_, inner: unknown) =>
    inner && typeof inner === 'object' && !Array.isArray(inner)
      ? Object.fromEntries(Object.entries(inner).sort(([a], [b]) => (a < b ? -1 : 1)))
      : inner,
  );
}

/** The version that `spec` makes of a check: `current` itself, if nothing differs. */
export function nextVersion(spec: Check, current?: CheckVersion): CheckVersion {
  if (!current) return { id: randomUUID(), spec, revision: 1, probeRevision: 1 };
  if (canonicalJson(spec) === canonicalJson(current.spec)) return current;
  const revision = current.revision + 1;
  const probesAlike = PROBED.every(
    (field) => canonicalJson(spec[field]) === canonicalJson(current.spec[field]),
  );
  const probeRevision = probesAlike ? current.probeRevision : revision;
  return { id: current.id, spec, revision, probeRevision };
}
