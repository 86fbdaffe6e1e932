import {
  highestEpochOf,
  isOver,
  byAge,
  furtherOf,
  lsnToBytes,
  reportsOf,
  type KeeperAnswer,
  type KeeperReport,
  type KeeperServer,
  type KeeperTerm,
  type Operation,
} from '@probectl/contracts';
import { covers, type Term } from '@probectl/ha-core';

/** A node whose PostgreSQL answers. */
export interface Seen {
  readonly node: string;
  readonly report: KeeperReport;
  readonly server: KeeperServer;
  readonly term: KeeperTerm;
  readonly isPrimary: boolean;
}

/** What can be made out of a shard, with any part of it down. */
export interface Sight {
  readonly answers: readonly KeeperAnswer[];
  /** How old the answers may be, after the wait for those that never came. */
  readonly ageMs: number;
  /** The most advanced first. */
  readonly seen: readonly Seen[];
  /** Nodes whose keeper does not answer. Any of them may be running. */
  readonly silent: readonly string[];
  readonly highestEpoch: number;
  /** Every term heard of, from keepers and on the bus. */
  readonly terms: readonly Term[];
  readonly latest: Operation | undefined;
  /** The node that the most advanced of those seen takes for its primary, or is. */
  readonly lastPrimary: string | undefined;
}

export function asTerm({ shard_id, epoch, id, ancestors }: KeeperTerm): Term {
  return { shardId: shard_id, epoch, id, ancestors };
}

export function lookAt(
  answers: readonly KeeperAnswer[],
  heardTerms: readonly Term[],
  ageMs = 0,
): Sight {
  const reports = reportsOf(answers);
  const seen = reports
    .flatMap((report): Seen[] => {
      const { node, server, data } = report;
      return server?.term
        ? [{ node, report, server, term: server.term, isPrimary: data?.role === 'primary' }]
        : [];
    })
    .sort(byAdvance);
  const terms = [...seen.map(({ term }) => asTerm(term)), ...heardTerms];
  const operations = reports.flatMap(({ operation }) => operation ?? []).sort(byAge);
  const newest = operations.at(-1);
  const latest = newest && operations.filter(({ id }) => id === newest.id).reduce(furtherOf);
  const [best] = seen;
  // During an operation a standby's upstream is not the primary.
  const underWay =
    latest && !isOver(latest) && latest.from_epoch >= (best?.term.epoch ?? 0)
      ? latest.from
      : undefined;
  return {
    answers,
    ageMs,
    seen,
    silent: answers.filter(({ kind }) => kind !== 'heard').map(({ node }) => node),
    highestEpoch: Math.max(highestEpochOf(reports) ?? 0, ...terms.map(({ epoch }) => epoch)),
    terms,
    latest,
    lastPrimary: underWay ?? (best?.isPrimary ? best.node : best?.report.upstream),
  };
}

/** Terms that `node` neither is in nor descends from: a later one, or a rival. */
export function termsBeyond({ terms }: Sight, node: Seen): Term[] {
  return terms.filter((term) => !covers(asTerm(node.term), term));
}

export function positionOf({ server }: Seen): bigint {
  const [replayed, received] = [server.lsn, server.received_lsn].map((lsn) =>
    lsnToBytes(lsn ?? '0/0'),
  );
  return (received ?? 0n) > (replayed ?? 0n) ? (received ?? 0n) : (replayed ?? 0n);
}

function byAdvance(one: Seen, other: Seen): number {
  const promoted = (node: Seen): number => (node.isPrimary ? (node.report.data?.timeline ?? 0) : 0);
  return (
    other.term.epoch - one.term.epoch ||
    promoted(other) - promoted(one) ||
    Number(positionOf(other) - positionOf(one))
  );
}

export function describeAnswer(answer: KeeperAnswer): string {
  if (answer.kind !== 'heard') return answer.why;
  const { server, data, phase, server_error, closed_reason, upstream } = answer.report;
  if (!server?.term)
    return `its keeper is ${phase}, and PostgreSQL does not answer (${server_error ?? 'no fence'})`;
  const where = `epoch ${server.term.epoch}, position ${server.lsn}`;
  if (data?.role !== 'primary')
    return `standby, ${server.streaming ? '' : 'not '}streaming from ${upstream ?? 'any node'}, ${where}`;
  const trouble = closed_reason
    ? `closed to writes: ${closed_reason}`
    : whyNotWritable(answer.report);
  return [`primary, ${where}`, trouble].filter(Boolean).join('; ');
}

export function whyNotWritable({ server, data, closed_reason }: KeeperReport): string | undefined {
  if (server?.term?.timeline !== data?.timeline) return 'promoted and not fenced';
  if (closed_reason || server?.read_only) return 'closed to writes';
  if (server?.mode !== 'open') return `its mode is ${server?.mode}`;
  const confirmed =
    !server.synchronous_standby_names || server.standbys.some((standby) => standby.synchronous);
  return confirmed ? undefined : 'no synchronous standby is connected';
}
