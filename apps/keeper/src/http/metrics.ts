import { regionOfNode, type KeeperReport } from '@probectl/contracts';
import { Counter, Gauge, Registry } from 'prom-client';

/** Each scrape is built from one report, so what is unknown is absent rather than stale or 0. */
export function renderMetrics(report: KeeperReport, failures: number): Promise<string> {
  const registry = new Registry();
  registry.setDefaultLabels({
    region: regionOfNode(report.node),
    shard: report.shard,
    node: report.node,
  });
  const options = (
    name: string,
    help: string,
  ): { name: string; help: string; registers: Registry[] } => ({
    name: `probectl_keeper_${name}`,
    help,
    registers: [registry],
  });
  const gauge = (name: string, help: string, value: number | boolean | undefined): void => {
    if (value !== undefined) new Gauge(options(name, help)).set(Number(value));
  };

  const { data, server } = report;
  const primary = server?.in_recovery === false ? server : undefined;
  gauge('postgres_up', 'Whether PostgreSQL answers', server !== undefined);
  gauge('primary', 'Whether the node is a primary', data && data.role === 'primary');
  gauge('timeline', 'The timeline of the node', data?.timeline);
  gauge('epoch', 'The epoch of the node', server?.term?.epoch);
  gauge('closed', 'Whether this primary is closed to writes', primary?.read_only);
  gauge(
    'slots_lost',
    'Slots whose WAL was removed',
    primary?.slots.filter(({ lost }) => lost).length,
  );
  gauge('streaming', 'Whether this standby receives WAL', primary ? undefined : server?.streaming);
  const { backups } = report;
  gauge('backup_age_seconds', 'The age of the newest backup', backups?.backup_age_seconds);
  gauge('archive_age_seconds', 'Since WAL was last archived', backups?.archive_age_seconds);
  gauge('backups_failing', 'Whether backing up fails', primary && backups && !!backups.problem);
  new Counter(options('failures_total', 'Crashes of PostgreSQL and failed steps')).inc(failures);
  return registry.metrics();
}
