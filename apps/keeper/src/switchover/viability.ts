import type { KeeperAnswer, KeeperReport } from '@probectl/contracts';

const MAX_LAG_BYTES = 16 * 1024 * 1024;
const MAX_LAG_SECONDS = 5;

/** Why a node can neither be the target of a switchover nor follow it in time. */
export function whyNotViable(answer: KeeperAnswer, primary: KeeperReport): string | undefined {
  if (answer.kind !== 'heard') return answer.why;
  const { phase, detail, data, server, server_error } = answer.report;
  if (phase !== 'running') return `its keeper is ${phase}${detail ? ` (${detail})` : ''}`;
  if (!server) return `PostgreSQL does not answer (${server_error})`;
  if (data?.system_id !== primary.data?.system_id) return 'it holds another database';
  if (!server.in_recovery) return 'it is not a standby';

  const link = primary.server?.standbys.find(({ node }) => node === answer.node);
  if (!server.streaming || link?.state !== 'streaming')
    return `it is not streaming from ${primary.node}`;
  if (server.replay_paused) return 'its replay is paused; run pg_wal_replay_resume() there';
  const { lag_bytes = Infinity, lag_seconds = 0 } = link;
  if (lag_bytes > MAX_LAG_BYTES || lag_seconds > MAX_LAG_SECONDS) {
    return `it is ${link.lag_bytes ?? 'an unknown number of'} bytes and ${lag_seconds.toFixed(1)} s behind`;
  }
  return undefined;
}
