import { Cluster } from './cluster.ts';
import { withDefaults } from './options.ts';

const options = { region: 'us-east', shards: [{ name: 'main', url: 'postgres://127.0.0.1:9/x' }] };

test('tuning that is undefined keeps its default, and a number that cannot work is named', () => {
  expect(withDefaults({ ...options, tuning: { poolSize: undefined } }).poolSize).toBe(10);
  for (const tuning of [{ poolSize: 0 }, { probeIntervalMs: NaN }, { leaseTtlMs: Infinity }]) {
    expect(() => new Cluster({ ...options, tuning })).toThrow(Object.keys(tuning)[0]);
  }
  const monthly = { everyMs: 30 * 86_400_000 };
  expect(() => new Cluster(options).shard().lease('x', monthly, async () => {})).toThrow('everyMs');
});
