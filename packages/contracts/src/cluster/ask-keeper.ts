import { ZodError } from 'zod';
import { keeperReportSchema, type KeeperReport } from './keeper-report.ts';
import type { TopologyNode } from './topology.ts';

/** A keeper waits this long for PostgreSQL, then answers with what it knows without it. */
export const KEEPER_ANSWER_DEADLINE_MS = 1_500;
const ASK_TIMEOUT_MS = KEEPER_ANSWER_DEADLINE_MS + 1_000;
const MAX_REPORT_BYTES = 1024 * 1024;

const FAILURES: Record<string, string> = {
  ECONNREFUSED: 'connection refused',
  ENOTFOUND: 'unknown host',
  EHOSTUNREACH: 'no route to its host',
};

/** `silent` may mean that nothing is there. `unusable` means that something is. */
export type KeeperAnswer =
  | { readonly node: string; readonly kind: 'heard'; readonly report: KeeperReport }
  | { readonly node: string; readonly kind: 'silent' | 'unusable'; readonly why: string };

/** Asks one keeper for its report. It never rejects, and ends within 2.5 s. */
export async function askKeeper(
  { name: node, keeper }: TopologyNode,
  options: { readonly shard: string; readonly token: string; readonly signal?: AbortSignal },
): Promise<KeeperAnswer> {
  const timeout = AbortSignal.timeout(ASK_TIMEOUT_MS);
  const unusable = (why: string): KeeperAnswer => ({ node, kind: 'unusable', why });
  try {
    const response = await fetch(`${keeper.replace(/\/+$/, '')}/v1/node`, {
      headers: { authorization: `Bearer ${options.token}` },
      redirect: 'manual',
      signal: options.signal ? AbortSignal.any([timeout, options.signal]) : timeout,
    });
    if (
      !response.ok ||
      !(Number(response.headers.get('content-length') ?? NaN) <= MAX_REPORT_BYTES)
    ) {
      await response.body?.cancel();
      return unusable(
        response.status === 401
          ? 'its keeper has another PROBECTL_KEEPER_TOKEN'
          : `its keeper's address answers HTTP ${response.status} with no report`,
      );
    }
    const report = keeperReportSchema.parse(JSON.parse(await response.text()));
    if (report.node === node && report.shard === options.shard)
      return { node, kind: 'heard', report };
    return unusable(
      `${report.node} of shard ${report.shard} answers at its address; fix the topology`,
    );
  } catch (error) {
    if (error instanceof SyntaxError || error instanceof ZodError) {
      return unusable('its keeper sends a report that this release cannot read');
    }
    const code = (error as { cause?: { code?: string } }).cause?.code ?? '';
    return {
      node,
      kind: 'silent',
      why: `its keeper does not answer (${timeout.aborted ? 'timed out' : (FAILURES[code] ?? 'connection failed')})`,
    };
  }
}
