import { planSlots, planSynchronousSet, standbyName } from './replication.ts';
import { EU1, EU2, shardOf, US1, US2 } from './snapshots.fixture.ts';

test('names say whether a standby is in another region, fit 63 bytes and never collide', () => {
  expect(standbyName(EU1, US1)).toMatch(/^probectl_dr_eu_pg_1_/);
  expect(standbyName(US2, US1)).toMatch(/^probectl_local_us_pg_2_/);

  const long = `${'r'.repeat(32)}/${'n'.repeat(31)}`;
  const names = ['a-b/c', 'a/b-c', `${long}1`, `${long}2`].map((node) =>
    standbyName(node, `${long}0`),
  );
  expect(new Set(names).size).toBe(4);
  for (const name of names) expect(name).toMatch(/^[a-z0-9_]{1,63}$/);
});

test.each([
  ['two regions', shardOf([US1, US2, EU1, EU2]), [EU1, EU2]],
  ['one region', shardOf([US1, US2]), [US2]],
  ['one node', shardOf([US1]), []],
  ['async', shardOf([US1, EU1], 'async'), []],
])('the synchronous set for %s', (_, shard, members) => {
  const names = members.map((member) => standbyName(member, US1)).join(', ');
  expect(planSynchronousSet(shard, US1)).toBe(names && `ANY 1 (${names})`);
});

test("slots follow the topology, and others' slots are left alone", () => {
  const slot = (name: string, lost = false) => ({ name, lost, active: false });
  const [us2, eu1, eu2, gone] = [US2, EU1, EU2, 'eu/gone'].map((node) => standbyName(node, US1));
  const slots = [slot(eu1!, true), slot(eu2!, true), slot(gone!), slot('probectl_dr_archive')];

  const plan = (feeds: boolean) =>
    planSlots({ shard: shardOf([US1, US2, EU1, EU2]), node: US1, slots, heard: [EU1], feeds });

  expect(plan(false)).toEqual([eu1, eu2, gone].map((name) => ({ action: 'drop', slot: name })));
  expect(plan(true)).toEqual([
    { action: 'drop', slot: eu1 },
    { action: 'drop', slot: gone },
    { action: 'create', slot: us2 },
    { action: 'create', slot: eu1 },
  ]);
});
