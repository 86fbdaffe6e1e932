import { data, server, term } from '../plan/snapshots.fixture.ts';
import {
  backupFor,
  dueBackup,
  MAX_WAITING_SEGMENTS,
  mayArchive,
  missingFromArchive,
  planArchiving,
  timelineAt,
} from './plan-backups.ts';

const DAY = 86_400_000;
const backup = (atMs, type = 'full', timeline = 1, stop_lsn = '0/100'): any => ({
  type,
  finished_at: new Date(atMs).toISOString(),
  timeline,
  stop_lsn,
});

test('only an open primary whose timeline is fenced archives', () => {
  const may = (fields, timeline = 1) =>
    mayArchive({
      data: data('primary', timeline),
      server: server({ read_only: false, mode: 'open', term: term(1), ...fields }),
    });
  expect(may({})).toBe(true);
  expect(may({ read_only: true })).toBe(false);
  expect(may({ in_recovery: true })).toBe(false);
  expect(may({ mode: 'closed' })).toBe(false);
  expect(may({}, 2)).toBe(false);
});

test('WAL waits for the repository, but not until the disk is full', () => {
  expect(planArchiving(false, MAX_WAITING_SEGMENTS)).toBe('hold');
  expect(planArchiving(true, MAX_WAITING_SEGMENTS)).toBe('push');
  expect(planArchiving(true, MAX_WAITING_SEGMENTS + 1)).toBe('drop');
  expect(planArchiving(false, MAX_WAITING_SEGMENTS + 1)).toBe('drop');
});

test('a full backup is due first and weekly, a differential one daily and after a gap', () => {
  expect(dueBackup([], 0, false)).toBe('full');
  expect(dueBackup([backup(0)], DAY - 1, false)).toBeUndefined();
  expect(dueBackup([backup(0)], 1, true)).toBe('diff');
  expect(dueBackup([backup(0)], DAY, false)).toBe('diff');
  expect(dueBackup([backup(0), backup(7 * DAY - 1, 'diff')], 7 * DAY, false)).toBe('full');
});

test("a new primary pushes what its history lacks, and never a segment past a fork or a rival's", () => {
  const done = [
    '000000010000000100000001',
    '000000010000000100000002',
    '000000010000000100000003',
    '000000010000000100000003.partial',
    '00000002.history',
    '000000020000000100000002',
    '00000003.history',
    '000000030000000100000003',
  ];
  const line = { timeline: 3, forks: [{ timeline: 1, lsn: '1/300008' }] };
  expect(missingFromArchive(done, new Set([done[0]]), line)).toEqual([
    '000000010000000100000002',
    '00000003.history',
    '000000030000000100000003',
  ]);
});

test('a restore follows the history that was in force at the time', () => {
  const promoted = (from) => `${from}\t0/200\tno recovery target specified\n`;
  const restored = '1\t0/150\tbefore 2026-03-01 14:30:00+00\n\n';
  const histories = [
    { timeline: 2, archivedAtMs: 10, text: promoted(1) },
    { timeline: 3, archivedAtMs: 20, text: restored },
    { timeline: 4, archivedAtMs: 30, text: restored + promoted(3) },
  ];
  expect([5, 15, 25, 35].map((atMs) => timelineAt(histories, atMs))).toEqual([2, 2, 4, 4]);
  expect(timelineAt([], 5)).toBe(1);
});

test('it begins at the newest backup that ended before the time, on that history', () => {
  const line = { timeline: 3, text: '1\t0/150\tbefore\n' };
  const backups = [
    backup(10),
    backup(20, 'diff', 1, '0/151'),
    backup(30, 'diff', 2),
    backup(40, 'diff', 3, '0/900'),
  ];
  expect([9, 39, 40].map((atMs) => backupFor(backups, line, atMs))).toEqual([
    undefined,
    backups[0],
    backups[3],
  ]);
});
