import { chooseMovedEndpoint, chooseWriter, rankReaders } from './choose.ts';

const node = (
  name,
  role,
  { refusal, local = false, suspect = false, epoch = 2, ...state } = {} as any,
) => ({
  name,
  listedAsWriter: true,
  local,
  suspect,
  verdict: { role, refusal },
  state:
    role === 'unknown' ? undefined : { server: name, term: { epoch }, lagSeconds: 0.5, ...state },
});
const names = (nodes) => nodes.map(({ name }) => name);

describe('reads', () => {
  const writer = node('writer', 'writer');
  const near = node('near', 'reader', { local: true });
  const far = node('far', 'reader');
  const stale = node('stale', 'stale', { epoch: 1 });

  test('go to the preferred node, then the nearest, and to a stale one last', () => {
    const nodes = [stale, far, near, writer, node('dead', 'unknown')];
    expect(names(rankReaders(nodes, 'writer'))).toEqual(['writer', 'near', 'far', 'stale']);
    expect(names(rankReaders(nodes, 'replica'))).toEqual(['near', 'writer', 'far', 'stale']);
  });

  test('pass over a replica that is behind, or in an old epoch, and a node that just failed', () => {
    for (const trouble of [{ lagSeconds: 9 }, { epoch: 1 }, { suspect: true }]) {
      const troubled = node('near', 'reader', { local: true, ...trouble });
      expect(names(rankReaders([troubled, writer], 'replica'))).toEqual(['writer', 'near']);
    }
  });

  test("never go to another shard's database", () => {
    expect(rankReaders([node('other', 'stale', { refusal: 'wrong_shard' })], 'writer')).toEqual([]);
  });
});

test('two servers that both pass as the writer are both refused; two names for one are not', () => {
  expect(chooseWriter([node('a', 'writer'), node('b', 'writer')]).refusal).toBe('two_primaries');
  expect(chooseWriter([node('a', 'writer'), node('a', 'writer')]).refusal).toBeUndefined();
});

test('services follow only an unmanaged, open shard onto a newer timeline, and only with no rival', () => {
  const moved = (state = {}) =>
    node('moved', 'stale', {
      refusal: 'unrecorded_timeline',
      mode: 'open',
      timeline: 3,
      recordedTimeline: 2,
      recordedSystem: true,
      ...state,
    });
  expect(chooseMovedEndpoint([moved()])?.name).toBe('moved');
  expect(chooseMovedEndpoint([moved({ managed: true })])).toBeUndefined();
  expect(chooseMovedEndpoint([moved({ mode: 'closed' })])).toBeUndefined();
  expect(chooseMovedEndpoint([moved({ timeline: 1 })])).toBeUndefined();
  expect(chooseMovedEndpoint([moved(), node('old', 'writer')])).toBeUndefined();
});
