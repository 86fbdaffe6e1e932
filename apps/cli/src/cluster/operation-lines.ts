import type {
  Operation,
  OperationKind,
  OperationStep,
  SwitchoverPlan,
} from '@probectl/contracts/core';
import { elapsed, moment } from '../terminal/measures.ts';
import { table } from '../terminal/table.ts';
import { oneLine, paint, type Line } from '../terminal/text.ts';

export function planLines(kind: OperationKind, shard: string, plan: SwitchoverPlan): Line[] {
  const { from, to, from_epoch, followers, guard, failover_slots, warnings } = plan;
  const steps = [
    kind === 'restart' && `Restart ${[...followers, guard ?? [], to].flat().join(', then ')}.`,
    failover_slots.length > 0 &&
      `Wait for ${to} to have the failover slots ${failover_slots.join(', ')}.`,
    followers.length > 0 && `Attach ${followers.join(' and ')} to ${to}.`,
    `Pause writes on ${from}; services hold them. Reads go on.`,
    guard && `Attach ${guard}, which confirms commits until then, to ${to}.`,
    `Promote ${to} once it has everything, at epoch ${from_epoch + 1}; writes resume.`,
    plan.logical ? `Leave ${from} closed and read-only.` : `Restart ${from} as a standby.`,
  ].filter((step) => typeof step === 'string');
  return [
    paint('bold', `Preflight passed. Shard ${shard} would move from ${from} to ${to}:`),
    ...steps.map((step, index) => oneLine(`  ${index + 1}. ${step}`)),
    ...warnings.map((warning) => [paint('yellow', 'warning: '), oneLine(warning)]),
  ];
}

export function stepLine({ name, node, duration_ms, in_pause, error }: OperationStep): Line {
  const title = `  ${name} ${node ?? ''}`.padEnd(34);
  const remark = error ? paint('red', `  ${error}`) : paint('dim', in_pause ? '  writes held' : '');
  return [oneLine(title + (elapsed(duration_ms) ?? '').padStart(8)), remark];
}

export function outcomeLine({ shard, to, epoch, pause_ms }: Operation): Line {
  const pause = pause_ms === undefined ? '' : ` Writes paused for ${elapsed(pause_ms)}.`;
  return [paint('green', `${to} is the primary of ${shard}`), `, at epoch ${epoch}.${pause}`];
}

export function operationTable(operations: readonly Operation[]): Line {
  return table(
    ['ID', 'STARTED', 'SHARD', 'KIND', 'FROM', 'TO', 'STATE', 'PAUSE', 'BY'],
    operations.map(
      ({ id, started_at, shard, kind, from, to, state, pause_ms, actor, restored_to }) => [
        id,
        moment(started_at),
        shard,
        restored_to ? 'restore' : kind,
        from,
        to,
        paint(state === 'switched' ? 'green' : 'yellow', state.replace('_', ' ')),
        elapsed(pause_ms),
        actor.name,
      ],
    ),
  );
}
