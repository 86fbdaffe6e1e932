import { lookAt } from '../failover/sight.ts';
import { planRestore, timelineToPass } from './plan-restore.ts';

const [US1, US2, EU1] = ['us/1', 'us/2', 'eu/1'];
const TIME = '2026-03-01T15:30:00+01:00';
const term = { shard_id: 's', epoch: 2, id: 't2', timeline: 2, ancestors: [] };
const heard = (role, fields = {}) => ({
  backups: {},
  data: { role, timeline: 2 },
  server: { term, in_recovery: role === 'standby' },
  ...fields,
});
const whole = { [US1]: heard('standby'), [US2]: heard('primary'), [EU1]: heard('standby') };

/** Nodes that are left out are silent. */
const sightOf = (reports) =>
  lookAt(
    [US1, US2, EU1].map((node): any =>
      reports[node]
        ? { node, kind: 'heard', report: { node, ...reports[node] } }
        : { node, kind: 'silent' },
    ),
    [],
  );
function plan(reports, request = {}) {
  const asked: any = { time: TIME, accept_data_loss: true, ...request };
  const { plan, refusals } = planRestore(sightOf(reports), asked, Date.parse(TIME) + 60_000);
  return { ...plan, refused: refusals.map(({ check }) => check) };
}

test('it restores onto the primary unless told, and shuts off or detaches every other node', () => {
  expect(plan(whole)).toMatchObject({
    target: US2,
    isolate: [],
    restores: { detach: [US1, EU1] },
    loss: { seconds: 60 },
    refused: [],
  });
  expect(plan(whole, { to: 'eu' })).toMatchObject({
    target: EU1,
    isolate: [US2],
    restores: { detach: [US1] },
  });
});

test.each([
  ['data_loss', whole, { accept_data_loss: false }],
  ['time', whole, { time: '2026-03-01T15:30:00Z' }],
  ['epoch', whole, { expect_epoch: 1 }],
  ['residency', whole, { residency: 'eu' }],
  ['target', { [US2]: whole[US2] }, { to: 'eu' }],
  ['backups', { [US2]: heard('primary', { backups: undefined }) }, {}],
  ['isolation', { [EU1]: whole[EU1] }, {}],
  ['isolation', { [US2]: heard('primary', { closed_reason: 'unconfirmed' }) }, {}],
  ['operation', { [US2]: heard('primary', { operation: { kind: 'switchover' } }) }, {}],
])('it refuses for %s', (check, reports, request) => {
  expect(plan(reports, request).refused).toEqual([check]);
});

test('an unfinished restore is resumed only for the same time', () => {
  const operation = { id: 'r', kind: 'failover', state: 'decided', restored_to: TIME, to: EU1 };
  const halted = { ...whole, [EU1]: heard('primary', { operation, server: undefined }) };
  expect(plan(halted)).toMatchObject({ target: EU1, resumes: operation });
  expect(plan(halted, { time: '2026-03-01T00:00:00Z' }).resumes).toBeUndefined();
});

test('it leaves room for timelines that a silent node may have used', () => {
  expect(timelineToPass(sightOf(whole))).toBe(2);
  expect(timelineToPass(sightOf({ [US2]: whole[US2] }))).toBeGreaterThan(3);
});
