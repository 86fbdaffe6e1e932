import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Archiving } from '../backups/plan-backups.ts';
import { serverCommand } from '../backups/repository.ts';
import type { KeeperConfig } from '../config/config.ts';
import { replaceFile } from '../folder/replace-file.ts';
import { planSynchronousSet, standbyName } from '../plan/replication.ts';
import { FAILOVER_SLOTS_SINCE } from '../switchover/logical-slots.ts';
import { DATABASE, REPLICATION_ROLE, SUPERUSER } from './names.ts';
import { quoteParameter, quoteSetting } from './quote.ts';
import { tlsParameters, tlsSettings } from './tls.ts';

const KEEPERS_OWN =
  /^\s*(?:default_transaction_read_only|synchronous_standby_names|primary_conninfo|primary_slot_name|sync_replication_slots|synchronized_standby_slots|restart_after_crash)\b.*\n?/gim;

export interface NodeSettings {
  readonly isStandby: boolean;
  readonly closed: boolean;
  readonly archiving?: Archiving;
  /** The one standby that may confirm commits, in place of the usual set. */
  readonly pinnedTo: string | undefined;
  readonly synchronousOverride: readonly string[] | undefined;
  readonly version: number;
  readonly upstream: string | undefined;
  readonly upstreamIsUp: boolean;
}

export const settingsFile = (config: KeeperConfig): string => join(config.dataDir, 'node.conf');
const passwordFile = (config: KeeperConfig): string => join(config.dataDir, 'pgpass');

/** The node's own postgresql.conf. It lies outside the data folder, so no clone overwrites it. */
export function renderSettings(config: KeeperConfig, wanted: NodeSettings): string {
  const { node, shard, postgres } = config;
  const upstream = shard.nodes.find(({ name }) => name === wanted.upstream)?.name;
  const pinned = wanted.pinnedTo && standbyName(wanted.pinnedTo, node);
  const hasFailoverSlots = wanted.version >= FAILOVER_SLOTS_SINCE;
  const settings = {
    include: postgres.configFile,
    cluster_name: node,
    ...tlsSettings(config),
    synchronous_standby_names:
      pinned ?? planSynchronousSet(shard, node, wanted.synchronousOverride),
    // No logical consumer may be sent what the next primary lacks.
    ...(hasFailoverSlots && pinned && { synchronized_standby_slots: pinned }),
    ...(hasFailoverSlots && { sync_replication_slots: 'on' }),
    default_transaction_read_only: wanted.closed ? 'on' : 'off',
    // A crash may have cut a promotion short, which only a start by the keeper finishes.
    ...(wanted.isStandby && { restart_after_crash: 'off' }),
    ...(config.backups && {
      archive_mode: 'on',
      archive_timeout: '60s',
      archive_command: {
        push: `${serverCommand(config)} archive-push %p`,
        hold: '',
        drop: 'true',
      }[wanted.closed ? 'hold' : (wanted.archiving ?? 'hold')],
    }),
    ...(upstream && {
      primary_conninfo: connectionTo(config, upstream, {
        application_name: standbyName(node, upstream),
        dbname: DATABASE,
      }),
      primary_slot_name: standbyName(node, upstream),
      // Each attempt forks a process, which is wasted on a node that is known to be down.
      ...(!wanted.upstreamIsUp && { wal_retrieve_retry_interval: '1s' }),
    }),
  };
  const lines = Object.entries(settings).map(
    ([name, value]) => `${name} = ${quoteSetting(value)}\n`,
  );
  return `# Written by the keeper, which overwrites any change.\n${lines.join('')}`;
}

/** A libpq connection string for replicating from `upstream`. It holds no password. */
export function connectionTo(
  config: KeeperConfig,
  upstream: string,
  extra: Record<string, string>,
): string {
  const address = config.shard.nodes.find(({ name }) => name === upstream)?.postgres;
  if (!address) throw new Error(`${upstream} is not in the topology`);
  const parameters = {
    ...address,
    user: REPLICATION_ROLE,
    passfile: passwordFile(config),
    ...tlsParameters(config),
    connect_timeout: 10,
    keepalives_idle: 10,
    keepalives_interval: 5,
    keepalives_count: 3,
    // Also bounds connecting, for which a WAL receiver ignores connect_timeout.
    tcp_user_timeout: 10_000,
    ...extra,
  };
  return Object.entries(parameters)
    .map(([name, value]) => `${name}=${quoteParameter(String(value))}`)
    .join(' ');
}

/** A pg_hba.conf that admits only the superuser from this host. It is not replicated, as a role's setting would be. */
export async function writeIsolationRules(config: KeeperConfig): Promise<string> {
  const path = join(config.dataDir, 'isolated_hba.conf');
  await replaceFile(path, `host all ${SUPERUSER} samehost scram-sha-256\n`);
  return path;
}

export function writePasswordFile(config: KeeperConfig): Promise<void> {
  return replaceFile(
    passwordFile(config),
    `*:*:*:${REPLICATION_ROLE}:${config.passwords.replication}\n*:*:*:${SUPERUSER}:${config.passwords.superuser}\n`,
  );
}

/**
 * ALTER SYSTEM outranks the keeper's file and is copied by a clone, so it could start a former
 * primary open. Removes such settings, and says whether there were any.
 */
export async function removeOverrides(folder: string): Promise<boolean> {
  const path = join(folder, 'postgresql.auto.conf');
  const text = await readFile(path, { encoding: 'utf8', flag: 'a+' });
  const kept = text.replace(KEEPERS_OWN, '');
  if (kept !== text) await replaceFile(path, kept);
  return kept !== text;
}
