import type { Operation } from '@probectl/contracts';
import { EU1, EU2, US1, US2 } from '../plan/snapshots.fixture.ts';

export const NOON = '2026-01-01T12:00:00.000Z';

export const operation = (fields: Partial<Operation> = {}): Operation => ({
  id: 'first',
  kind: 'switchover',
  shard: 'main',
  number: 1,
  revision: 1,
  actor: { type: 'operator', name: 'operator' },
  from: US1,
  to: EU1,
  from_epoch: 1,
  from_term: 'term-1',
  followers: [US2, EU2],
  guard_is_needed: false,
  failover_slots: [],
  warnings: [],
  timeout_ms: 30_000,
  state: 'running',
  pinned: false,
  started_at: NOON,
  steps: [],
  ...fields,
});
