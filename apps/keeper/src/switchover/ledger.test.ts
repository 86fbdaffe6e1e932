import { OPERATION_LIMITS, type Operation } from '@probectl/contracts';
import { Ledger } from './ledger.ts';
import { NOON, operation } from './operation.fixture.ts';

function open(disk = new Map<string, Operation>()) {
  const ledger = new Ledger({
    load: () => [...disk.values()],
    save(saved, forget) {
      disk.set(saved.id, saved);
      for (const id of forget) disk.delete(id);
    },
  });
  return { ledger, reopened: () => open(disk).ledger };
}

test("the target's outcome, written on an early copy, erases none of the steps", () => {
  const steps = [{ name: 'promote', started_at: NOON }];
  const own = operation({ state: 'superseded', error: 'an epoch', revision: 9, steps });
  const targets = operation({ state: 'switched', epoch: 2, revision: 5 });
  for (const copies of [
    [own, targets],
    [targets, own],
  ]) {
    const { ledger, reopened } = open();
    for (const copy of copies) ledger.merge(copy);
    expect(ledger.latest).toEqual({ ...own, state: 'switched', epoch: 2, error: undefined });
    expect(reopened().latest?.state).toBe('switched');
  }
});

test('a finished record stays so, though a restart took its revision back', () => {
  const finished = operation({ state: 'rolled_back', revision: 16, finished_at: NOON });
  const older = operation({ state: 'rolled_back', revision: 18 });
  for (const copies of [
    [finished, older],
    [older, finished],
  ]) {
    const { ledger, reopened } = open();
    for (const copy of copies) ledger.merge(copy);
    expect(reopened().latest).toEqual(finished);
  }
});

test('the pin is on disk at once, and only the latest operations are kept', () => {
  const { ledger, reopened } = open();
  ledger.merge(operation());
  ledger.merge(operation({ revision: 2, pinned: true }));
  expect(reopened().latest?.pinned).toBe(true);

  for (let number = 2; number <= OPERATION_LIMITS.kept + 1; number++)
    ledger.merge(operation({ id: String(number), number }));
  expect(reopened().all).toHaveLength(OPERATION_LIMITS.kept);
  expect(reopened().get('first')).toBeUndefined();
});
