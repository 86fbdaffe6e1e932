import { setTimeout as sleep } from 'node:timers/promises';
import type { Fault } from '../history.ts';
import type { Blow, PlannedFault } from '../plan/planned-fault.ts';
import { WRITE_PAUSE_MS } from '../workload/clients.ts';
import type { Rig } from '../workload/start-rig.ts';
import { awaitWhole, type Standing } from './await-whole.ts';
import { fillSpool } from './fill-spool.ts';
import { hold } from './hold.ts';
import { loseAndFailOver } from './lose-and-fail-over.ts';
import { reviveStalePrimary } from './revive-stale-primary.ts';
import { Scene, type Draft } from './scene.ts';
import { switchOver } from './switch-over.ts';

/** Injects one fault, lifts it, and waits for the stack to be whole. No standing means it never was. */
export async function runFault(
  rig: Rig,
  planned: PlannedFault,
  before: Standing,
): Promise<{ fault: Fault; after?: Standing }> {
  const { rpoSeconds, telemetryRpoSeconds } = before;
  const { kind } = planned;
  if (kind !== 'switchover' && kind !== 'full_spool') {
    // So that the blow finds commits in flight.
    rig.clients.hurry(2 * WRITE_PAUSE_MS.easy);
    await sleep(WRITE_PAUSE_MS.easy, undefined, { signal: rig.signal });
  }
  const fromMs = Date.now();
  const fault: Draft<Fault> = {
    kind,
    label: kind,
    fromMs,
    toMs: 0,
    rpoSeconds,
    telemetryRpoSeconds,
  };
  try {
    await inject(new Scene(rig, before, fault), planned);
    fault.toMs ||= Date.now();
    const after = await awaitWhole(rig, fault.toMs);
    const wholeAtMs = Date.now();
    // A slow request that the next fault cut off would count against this one.
    await rig.clients.answered();
    return { fault: { ...fault, wholeAtMs }, after };
  } catch (error) {
    rig.signal.throwIfAborted();
    fault.toMs ||= Date.now();
    return { fault: { ...fault, stuck: error instanceof Error ? error.message : String(error) } };
  }
}

function inject(scene: Scene, planned: PlannedFault): Promise<void> {
  switch (planned.kind) {
    case 'kill':
    case 'freeze':
    case 'partition':
    case 'delay':
      return strike(scene, planned, planned.holdMs);
    case 'full_spool':
      scene.fault.label = 'full spool';
      return fillSpool(scene.rig);
    case 'switchover':
      return switchOver(scene, planned);
    case 'stale_primary':
      return reviveStalePrimary(scene);
    case 'failover': {
      const { lose, by: kind, holdMs } = planned;
      if (lose !== 'away' || scene.rig.stack.replication === 'sync') {
        return loseAndFailOver(scene, planned);
      }
      // Under `async` writes go on, so there is nothing to fail over.
      return strike(scene, { kind, victim: { part: 'region', side: lose } }, holdMs);
    }
  }
}

async function strike(scene: Scene, blow: Blow, holdMs: number): Promise<void> {
  const { label, target, order, undo } = scene.aim(blow);
  scene.fault.kind = blow.kind;
  scene.fault.label = label;
  await scene.order(order);
  await hold(scene, holdMs, target);
  await scene.lift(undo);
}
