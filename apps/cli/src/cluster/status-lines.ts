import { backupUrlsVariable } from '@probectl/contracts/core';
import type {
  ClusterShardStatus,
  ClusterStatus,
  NodeStatus,
  Skew,
  TelemetryStanding,
} from '@probectl/contracts/core';
import { bytes, seconds } from '../terminal/measures.ts';
import { table } from '../terminal/table.ts';
import { oneLine, paint, type Line, type Span } from '../terminal/text.ts';

const UNKNOWN = '?';

/** For each shard: the verdict first, then the nodes, then what is wrong with each in full. */
export function statusLines(status: ClusterStatus): Line[] {
  const { region, observed_at, shards, elsewhere = [], skew, telemetry } = status;
  const time = observed_at.replace('T', ' ').replace(/(\.\d+)?Z$/, ' UTC');
  return [
    ...shards.flatMap(shardLines),
    ...elsewhere.flatMap(({ name, regions }): Line[] => [
      [paint('bold', `Shard ${name}`), ` (silo in ${regions.join(' and ')})`],
      ['  ', alarm('UNKNOWN', 'no admin there answers, and no other may see it')],
      '',
    ]),
    ...(skew ? skewLines(skew) : []),
    ...(telemetry ? telemetryLines(telemetry) : []),
    paint('dim', `As seen from ${region} at ${time}. "${UNKNOWN}" is unknown.`),
  ];
}

function shardLines(shard: ClusterShardStatus): Line[] {
  const facts = [`epoch ${shard.epoch ?? UNKNOWN}`, `${shard.replication} replication`];
  if (shard.regions) facts.push(`silo in ${shard.regions.join(' and ')}`);
  if (!shard.managed) facts.push('not run by keepers');
  const problems = shard.nodes.flatMap(({ name, problem }) =>
    problem ? [[paint('yellow', `${name}: `), oneLine(problem)]] : [],
  );
  return [
    [paint('bold', `Shard ${shard.name}`), ` (${facts.join(', ')})`],
    [
      '  Writes        ',
      shard.writes_usable ? paint('green', 'usable') : alarm('REFUSED', shard.writes_reason),
    ],
    ['  Primary       ', shard.primary ? oneLine(shard.primary) : paint('red', 'none in sight')],
    ['  Durability    ', durability(shard)],
    ['  Metadata RPO  ', rpo(shard), ` (${rpoTarget(shard)})`],
    ...backupLines(shard),
    ...failoverLines(shard),
    '',
    table(['NODE', 'ROLE', 'EPOCH', 'TIMELINE', 'REPLICATION', 'LAG'], shard.nodes.map(nodeRow)),
    '',
    ...(problems.length > 0 ? [...problems, ''] : []),
  ];
}

function failoverLines({ unfinished_failover: failover }: ClusterShardStatus): Line[] {
  if (!failover) return [];
  const why = [`to ${failover.to}`, failover.error].filter(Boolean).join('; ');
  return [['  Failover      ', alarm('UNFINISHED', oneLine(why))]];
}

function skewLines({ epochs, primaries, unfinished }: Skew): Line[] {
  const row = (label: string, groups: Skew['epochs']): Line[] => {
    const parts = Object.entries(groups ?? {}).map(([at, names]) => `${at}: ${names.join(', ')}`);
    return groups ? [oneLine(`  ${label.padEnd(14)}${parts.join('; ')}`)] : [];
  };
  const advice = `${unfinished?.join(', ')}; unless it is running, run the failover again`;
  return [
    paint('bold', 'Skew between shards'),
    ...row('Epochs', epochs),
    ...row('Primaries', primaries),
    ...(unfinished ? [['  Failover      ', alarm('UNFINISHED', advice)]] : []),
    '',
  ];
}

function backupLines({ backups }: ClusterShardStatus): Line[] {
  if (!backups) return [];
  const ago = (age?: number): string => (age === undefined ? UNKNOWN : `${longTime(age)} ago`);
  const ages = `newest ${ago(backups.backup_age_seconds)}, WAL archived ${ago(backups.archive_age_seconds)}`;
  const trouble = backups.problem ? ['; ', alarm('FAILING', oneLine(backups.problem))] : [];
  return [['  Backups       ', ages, ...trouble]];
}

function telemetryLines(regions: readonly TelemetryStanding[]): Line[] {
  const row = (standing: TelemetryStanding): (Span | undefined)[] => {
    const { region, shard, rpo_seconds, state, problem, restored_into } = standing;
    const notes = {
      running: 'running',
      failing: alarm('FAILING', problem && oneLine(problem)),
      off: paint('yellow', `off: ${backupUrlsVariable(shard)} does not name this region`),
      unreachable: alarm(
        'UNREACHABLE',
        restored_into && `given up for a restore into ${restored_into}`,
      ),
    };
    return [
      shard ? `${region} (silo ${shard})` : region,
      rpo_seconds === undefined ? paint('yellow', 'unknown') : longTime(rpo_seconds),
      notes[state],
    ];
  };
  return [
    [paint('bold', 'Results'), ' (backed up off-region, not replicated)'],
    table(['REGION', 'TELEMETRY RPO', 'BACKUPS'], regions.map(row)),
    '',
  ];
}

function longTime(amount: number): string {
  return amount < 7_200 ? seconds(amount) : `${Math.round(amount / 3_600)} h`;
}

function alarm(word: string, reason: string | undefined): Span {
  return paint('red', reason ? `${word}: ${reason}` : word);
}

function durability({ degraded, degraded_reason }: ClusterShardStatus): Span {
  if (degraded === undefined) return paint('yellow', 'unknown');
  return degraded ? alarm('DEGRADED', degraded_reason) : paint('green', 'as configured');
}

function rpo({ rpo_seconds }: ClusterShardStatus): Span {
  return rpo_seconds === undefined ? paint('yellow', 'unknown') : seconds(rpo_seconds);
}

/** The measure is never below one watermark tick, and beside a target of 0 that would look like a breach. */
function rpoTarget({ nodes, primary, degraded, rpo_target_seconds }: ClusterShardStatus): string {
  const target = `target ${rpo_target_seconds === undefined ? UNKNOWN : seconds(rpo_target_seconds)}`;
  const home = nodes.find(({ name }) => name === primary)?.region;
  const crosses = nodes.some(({ synchronous, region }) => synchronous && region !== home);
  return crosses && degraded === false
    ? `${target}, met: every commit waits for another region`
    : target;
}

function nodeRow(node: NodeStatus): (Span | undefined)[] {
  const replicates = node.role === 'standby' || node.role === 'unknown';
  return [
    node.name,
    role(node),
    String(node.epoch ?? UNKNOWN),
    String(node.timeline ?? UNKNOWN),
    replicates ? replication(node) : undefined,
    replicates ? lag(node) : undefined,
  ];
}

function role(node: NodeStatus): Span {
  if (node.role === 'stale') return paint('red', 'STALE PRIMARY');
  if (node.role !== 'unknown') return node.role;
  if (!node.visible) return paint('red', 'UNREACHABLE');
  return node.phase && node.phase !== 'running'
    ? paint('yellow', node.phase)
    : paint('red', 'NOT ANSWERING');
}

function replication({ streaming, synchronous }: NodeStatus): Span {
  if (streaming === undefined) return UNKNOWN;
  if (!streaming) return paint('red', 'NOT STREAMING');
  return synchronous === undefined ? 'streaming' : `streaming, ${synchronous ? 'sync' : 'async'}`;
}

function lag({ lag_bytes, lag_seconds }: NodeStatus): string {
  if (lag_bytes === undefined && lag_seconds === undefined) return UNKNOWN;
  const size = lag_bytes === undefined ? `${UNKNOWN} B` : bytes(lag_bytes);
  return `${size}, ${lag_seconds === undefined ? `${UNKNOWN} s` : seconds(lag_seconds)}`;
}
