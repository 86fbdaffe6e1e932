import { synchronousPeers } from '@probectl/contracts';
/** The ports as `old-primary.ts` and `standby.ts` implement them, on the model. */
import { peersOf } from '../../plan/replication.ts';
import type { CoordinatorPorts, ParticipantPorts, Surroundings } from '../ports.ts';
import type { Keeper } from './keeper.fixture.ts';
import { lsnOf, type Fence } from './postgres.fixture.ts';

function surroundings(keeper: Keeper): Surroundings {
  return {
    node: keeper.node,
    ledger: keeper.ledger,
    clock: keeper.process,
    highestEpoch: () => keeper.disk.highestEpoch,
    hearFrom: (nodes, maxAgeMs) => keeper.hearFrom(nodes, maxAgeMs),
    mayHaveSurvivor: () => !keeper.postmaster && keeper.pg.run !== undefined,
  };
}

/** A query, which fails if the server is down or dies, and hangs while it is frozen. */
function query({ pg, process }: Keeper, signal: AbortSignal, isMet: () => unknown = () => true) {
  const { run } = pg;
  return process.until(() => {
    if (!run || pg.run !== run || (run.stopping && !pg.frozen))
      throw new Error('the connection failed');
    return !pg.frozen && isMet();
  }, signal);
}

/** Faults strike before and after each step. */
async function step<T>({ world, process }: Keeper, name: string, task: () => Promise<T>) {
  world.reach(`before ${name}`);
  await process.sleep(1);
  const value = await task();
  world.reach(`after ${name}`);
  await process.sleep(1);
  return value;
}

export function coordinatorPorts(keeper: Keeper): CoordinatorPorts {
  const { pg, world, process } = keeper;
  const mark = async (signal: AbortSignal, term: string | undefined, change: Partial<Fence>) => {
    await query(keeper, signal);
    if (pg.role === 'standby') throw new Error('recovery is in progress');
    if (!term || pg.fence.term.id === term) pg.commit(change);
  };
  return {
    ...surroundings(keeper),
    order: (node, order, operation, signal) =>
      step(keeper, `${order} ${node}`, () => world.send(keeper, node, order, operation, signal)),
    announce: ({ from_term, to }, _, signal) =>
      step(keeper, 'announce', () => mark(signal, from_term, { switchingTo: to })),
    checkpoint: (signal) => step(keeper, 'checkpoint', () => query(keeper, signal)),
    enforcePin: ({ to }, signal) =>
      step(keeper, 'pin', () => {
        keeper.apply();
        const isSet = () =>
          pg.settings.synchronous.join() === to || world.scenario.without === 'the pin';
        return query(keeper, signal, () => isSet() && world.server(to).source === pg);
      }),
    drain: (signal) =>
      step(keeper, 'drain', async () => {
        await query(keeper, signal);
        const run = pg.run!;
        // A fenced write holds the barrier until it is acknowledged.
        run.barred = true;
        try {
          await query(keeper, signal, () => run.writers === 0);
          await mark(signal, undefined, { mode: 'switching' });
        } finally {
          run.barred = false;
        }
      }),
    seal: (signal) =>
      step(keeper, 'seal', async () => {
        await query(keeper, signal);
        let confirmed = false;
        const position = pg.commit(undefined, () => (confirmed = true));
        await query(keeper, signal, () => confirmed);
        return lsnOf(position);
      }),
    reopen: ({ from_term }, signal) =>
      step(keeper, 'reopen', async () => {
        keeper.apply();
        const usual = synchronousPeers(world.shard, keeper.node).join();
        await query(keeper, signal, () => pg.settings.synchronous.join() === usual);
        return mark(signal, from_term, { mode: 'open', switchingTo: undefined });
      }),
    rejoin: (signal) =>
      step(keeper, 'rejoin', () => {
        keeper.apply();
        keeper.woken = true;
        return process.until(() => pg.source, signal);
      }),
  };
}

export function participantPorts(keeper: Keeper): ParticipantPorts {
  const { pg, world, process, node } = keeper;
  let promoting: Keeper['postmaster'];
  const isConfirmable = (isCaughtUp: boolean) => {
    const eligible = synchronousPeers(world.shard, node);
    return (
      eligible.length === 0 ||
      pg.standbys.some(
        (other) => eligible.includes(other.node) && (!isCaughtUp || other.timeline === pg.timeline),
      )
    );
  };
  return {
    ...surroundings(keeper),
    isPromoted: () => pg.role === 'primary',
    mayBePromoting: () => promoting !== undefined && promoting === pg.run,
    restart(signal) {
      const { postmaster } = keeper;
      keeper.restartWanted = keeper.woken = true;
      return process.until(
        () => keeper.postmaster !== postmaster && pg.source && keeper.phase === 'running',
        signal,
      );
    },
    async prepare(_, signal) {
      await query(keeper, signal);
      pg.slots = new Set(peersOf(world.shard, node));
    },
    follow(upstream, until, signal) {
      keeper.disk.upstream = upstream;
      keeper.apply();
      const isDone = () =>
        pg.settings.upstream === upstream && (until === 'detached' || pg.source !== undefined);
      return query(keeper, signal, isDone);
    },
    async obstacleToPromotion({ final_lsn = '' }, signal) {
      await query(keeper, signal);
      if (pg.wal.length < Number.parseInt(final_lsn.slice(2), 16)) return 'it is behind';
      return isConfirmable(false) ? undefined : 'no standby could confirm its commits';
    },
    requestPromotion: (signal) =>
      step(keeper, 'pg_promote', async () => {
        promoting = keeper.postmaster;
        await query(keeper, signal);
        pg.promote();
      }),
    beginTerm: ({ id, from_term, from_epoch }, mayRaise, signal) =>
      step(keeper, 'cluster_promote', async () => {
        await query(keeper, signal, () => pg.role === 'primary');
        const { term } = pg.fence;
        if (mayRaise && term.id === from_term) {
          const ancestors = [...term.ancestors, term.id];
          const next = { ...term, id, ancestors, epoch: term.epoch + 1, timeline: pg.timeline };
          pg.commit({ term: next, mode: 'open', switchingTo: undefined, reason: id });
        }
        if (pg.fence.reason === id) keeper.noteEpoch(from_epoch + 1);
        return pg.fence.reason === id;
      }),
    awaitWritable: () =>
      query(keeper, process.timeout(2_000), () => isConfirmable(true)).catch(() => {}),
  };
}
