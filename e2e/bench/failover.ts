// With the primary dead: the time from the operator's command to the first acknowledged write.
import { operationSchema } from '@probectl/contracts';
import { waitFor } from '@probectl/devstack/testing';
import { startHaproxy } from '../peers/haproxy.ts';
import { LOWEST_TTL_SECONDS, type Member } from '../peers/patroni-config.ts';
import { Patroni } from '../peers/patroni.ts';
import { median, type BenchOptions, type Finding } from './finding.ts';
import { LocalStack } from './local-stack.ts';
import { patroniStore } from './patroni-store.ts';
import { underWrites, type Store } from './writers.ts';

const TARGET_RATIO = 2;
const LEAD_MS = 2_000;
const FAIL_OVER = [
  'cluster',
  'failover',
  '--to',
  'eu-west',
  '--attest-isolated',
  '--yes',
  '--json',
];

/** Each is counted from the start of the command. */
interface Sample {
  readonly firstStepMs: number;
  readonly publishedMs: number;
  readonly firstWriteMs: number;
}

export async function* run({ samples = 3 }: BenchOptions): AsyncIterable<Finding> {
  const peer = await failOverPatroni(samples);
  yield times(`Patroni, just after the kill (ttl ${LOWEST_TTL_SECONDS} s)`, peer.waiting);
  yield times('Patroni, paused until its leader key has expired', peer.expired);
  const taken = await failOverOurs(samples);
  const ours = taken.map(({ firstWriteMs }) => firstWriteMs);
  yield times('probectl, just after the kill', ours);
  yield times(
    '  until its first step',
    taken.map((one) => one.firstStepMs),
  );
  yield times(
    '  the steps',
    taken.map((one) => one.publishedMs - one.firstStepMs),
  );
  yield times(
    '  from then to the first write',
    taken.map((one) => one.firstWriteMs - one.publishedMs),
  );

  const ratio = (theirs: number[]): number => median(theirs) / median(ours);
  const least = Math.min(ratio(peer.waiting), ratio(peer.expired));
  yield {
    what: "Against Patroni's better case",
    measured: `${least.toFixed(1)} times as fast (${ratio(peer.waiting).toFixed(1)} just after the kill)`,
    target: { text: `${TARGET_RATIO} or more`, met: least >= TARGET_RATIO },
  };
}

async function failOverOurs(samples: number): Promise<Sample[]> {
  const stack = await LocalStack.up();
  const taken: Sample[] = [];
  for (let sample = 0; sample < samples; sample++) {
    if (sample > 0) {
      await stack.run('dev', 'start', 'us-east');
      await stack.run('cluster', 'rejoin', 'us-east', '--yes');
      await stack.run('cluster', 'switchover', '--to', 'us-east', '--yes');
    }
    let [startedAtMs, printed] = [NaN, ''];
    const firstWriteMs = await timeToFirstWrite(
      stack.store('eu-west'),
      () => stack.run('dev', 'kill', 'us-east'),
      async () => {
        startedAtMs = Date.now();
        printed = await stack.run(...FAIL_OVER);
      },
    );
    const edges = operationSchema.parse(JSON.parse(printed)).steps.flatMap((step) => {
      const fromMs = Date.parse(step.started_at) - startedAtMs;
      return [fromMs, fromMs + (step.duration_ms ?? 0)];
    });
    taken.push({ firstStepMs: Math.min(...edges), publishedMs: Math.max(...edges), firstWriteMs });
  }
  await stack.down();
  return taken;
}

/**
 * Patroni promotes nobody while the dead leader's key lives, and once that has expired it needs no
 * command, unless it is paused. So pausing it shows the command alone, with the wait left out.
 */
async function failOverPatroni(samples: number): Promise<Record<'waiting' | 'expired', number[]>> {
  const patroni = await Patroni.start({ ttlSeconds: LOWEST_TTL_SECONDS });
  const store = await patroniStore(patroni, await startHaproxy(patroni));
  // Its first run compiles its modules.
  await patroni.patronictl('list');
  const taken = { waiting: [] as number[], expired: [] as number[] };
  for (let sample = 0; sample < samples; sample++) {
    for (const key of ['waiting', 'expired'] as const) {
      const { leader, standby } = await patroni.settled();
      if (key === 'expired') await patroni.patronictl('pause', '--wait');
      const kill = async (): Promise<void> => {
        await patroni.kill(leader);
        if (key === 'expired')
          await waitFor('the leader key to expire', () => isUnlocked(patroni, standby));
      };
      const command = (): Promise<void> =>
        patroni.patronictl('failover', '--force', '--candidate', standby.name);
      taken[key].push(await timeToFirstWrite(store, kill, command));
      if (key === 'expired') await patroni.patronictl('resume', '--wait');
      await patroni.revive(leader);
    }
  }
  await store.close();
  await patroni.stop();
  return taken;
}

async function isUnlocked(patroni: Patroni, member: Member): Promise<boolean> {
  const { text } = await patroni.api(member, 'GET', '/patroni');
  return (JSON.parse(text) as { cluster_unlocked?: boolean }).cluster_unlocked === true;
}

async function timeToFirstWrite(
  store: Store,
  kill: () => Promise<unknown>,
  command: () => Promise<unknown>,
): Promise<number> {
  let commandMs = NaN;
  const action = async (): Promise<void> => {
    const startedMs = performance.now();
    await kill();
    commandMs = performance.now() - startedMs;
    await command();
  };
  const writes = await underWrites(store, action, LEAD_MS);
  const first = writes.find(({ answeredMs, error }) => !error && answeredMs > commandMs);
  return (first?.answeredMs ?? NaN) - commandMs;
}

function times(what: string, taken: readonly number[]): Finding {
  const each = taken.map((ms) => ms.toFixed(0)).join(', ');
  return { what, measured: `${median(taken).toFixed(0)} ms (${each})` };
}
