import {
  durationMs,
  timeoutMsOf,
  type Check,
  type Outcome,
  type Target,
} from '@probectl/contracts';
import { probeDns } from './dns/probe-dns.ts';
import { probeHttp } from './http/probe-http.ts';
import { dial } from './network/dial.ts';
import { Run, type ProbeContext, type RunLimits } from './run/run.ts';
import { fillTarget } from './secrets/fill-target.ts';
import { handshake, trustOf } from './tls/handshake.ts';

/** Probes once, on a fresh connection. It never rejects: every fault is an outcome. */
export type Probe = (signal?: AbortSignal) => Promise<Outcome>;

/** `check` must have passed `checkSchema`. */
export function prepareProbe(check: Check, context: ProbeContext): Probe {
  const { faster_than, cert_valid_for } = check.expect ?? {};
  const limits: RunLimits = {
    timeoutMs: timeoutMsOf(check),
    fasterThanMs: faster_than ? durationMs(faster_than) : Infinity,
    certValidForMs: cert_valid_for ? durationMs(cert_valid_for) : -Infinity,
  };
  // The first use of a set of authorities takes long enough to eat into a short timeout.
  if (/^(?:https|tls):/i.test(check.target)) trustOf(check.tls ?? {});
  // A target that holds a secret is read anew each run, since secrets are rotated.
  const holdsSecret = check.target.includes('${secret:');
  let target: Target | undefined;

  const steps = async (run: Run): Promise<void> => {
    if (!target || holdsSecret) target = fillTarget(check.target, run.secrets);
    await probeTarget(run, check, target);
  };
  return (signal) => new Run(context, limits).perform(steps, signal);
}

async function probeTarget(run: Run, check: Check, target: Target): Promise<void> {
  switch (target.kind) {
    case 'http':
      return probeHttp(run, check, target.url);
    case 'dns':
      return probeDns(run, target, check.expect?.answers ?? []);
    case 'tcp':
      await dial(run, target.host, target.port);
      return;
    case 'tls':
      await handshake(run, await dial(run, target.host, target.port), target.host, check.tls ?? {});
  }
}
