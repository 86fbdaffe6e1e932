export const [US1, US2, EU1, EU2] = ['us/pg-1', 'us/pg-2', 'eu/pg-1', 'eu/pg-2'] as const;

export const shardOf = (names: string[], replication: 'sync' | 'async' = 'sync') => ({
  name: 'main',
  replication,
  first_primary: names[0]!,
  nodes: names.map((name) => ({
    name,
    postgres: { host: '127.0.0.1', port: 1 },
    keeper: 'http://127.0.0.1:1',
  })),
});

export const term = (epoch: number, id = `term-${epoch}`) => ({
  epoch,
  id,
  ancestors: Array.from({ length: epoch - 1 }, (_, index) => `term-${index + 1}`),
  timeline: epoch,
  shard_id: 'shard',
});

export const data = (role: 'primary' | 'standby', timeline = 1, system_id = '7') => ({
  role,
  timeline,
  system_id,
  forks: Array.from({ length: timeline - 1 }, (_, index) => ({
    timeline: index + 1,
    lsn: `${index + 1}/0`,
  })),
});

export const server = (fields = {}) => ({
  version: 150_000,
  in_recovery: false,
  read_only: false,
  synchronous_standby_names: '',
  term: term(1),
  mode: 'open',
  replay_paused: false,
  capacity: {},
  logical_slots: [],
  streaming: false,
  standbys: [],
  slots: [],
  ...fields,
});

export const heard = (node: string, fields = {}) => ({
  node,
  kind: 'heard' as const,
  report: {
    version: 1 as const,
    node,
    shard: 'main',
    phase: 'waiting' as const,
    held_data: false,
    handed_over: [],
    ...fields,
  },
});

export const silent = (node: string) => ({ node, kind: 'silent' as const, why: 'no answer' });

export const primary = (node: string, epoch = 1, fields = {}) =>
  heard(node, { data: data('primary', epoch), server: server({ term: term(epoch), ...fields }) });

export const standby = (node: string, epoch = 1) =>
  heard(node, {
    data: data('standby', epoch),
    server: server({ in_recovery: true, term: term(epoch) }),
  });
