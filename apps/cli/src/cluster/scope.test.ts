import { oneShardOf, readScope } from './scope.ts';

const read = (expectEpoch: string[], shard?: string) =>
  oneShardOf(readScope({ shard, expectEpoch }));

test.each([
  [[], undefined, {}],
  [['3'], undefined, { expect_epoch: 3 }],
  [[' 3 '], 'eu', { shard: 'eu', expect_epoch: 3 }],
  [['EU=3'], undefined, { shard: 'eu', expect_epoch: 3 }],
  [['main=2', 'eu=3'], 'EU', { shard: 'eu', expect_epoch: 3 }],
  [['2', 'eu=3'], 'eu', { shard: 'eu', expect_epoch: 3 }],
  [['2', 'eu=3'], 'main', { shard: 'main', expect_epoch: 2 }],
  [['3', '3'], undefined, { expect_epoch: 3 }],
])('--expect-epoch %j with --shard %s', (epochs, shard, expected) => {
  expect(read(epochs, shard)).toEqual(expected);
});

test.each([
  ...['', '0', '-1', '1.5', 'three', 'eu=', '=3'].map((text) => [[text], undefined] as const),
  [['eu=3'], 'main'],
  [['main=2', 'eu=3'], undefined],
  [['2', 'eu=3'], undefined],
  [['2', '3'], undefined],
  [['eu=2', 'EU=3'], 'eu'],
] as const)(
  '--expect-epoch %j with --shard %s is bad usage, and never ignored',
  (epochs, shard) => {
    expect(() => read([...epochs], shard)).toThrow(expect.objectContaining({ exitCode: 2 }));
  },
);
