import dnsPacket from 'dns-packet';
import { namesFrom, probe, serveDns, verdict } from '../probe.fixture.ts';

const a = (data, name = 'shop.test') => ({ name, type: 'A', data });
const at = ({ port }, type = 'A') => `dns://127.0.0.1:${port}/Shop.test?type=${type}`;
const SOA = {
  mname: 'ns.test',
  rname: 'me.test',
  serial: 1,
  refresh: 2,
  retry: 3,
  expire: 4,
  minimum: 5,
};

test.each([
  ['A', '192.0.2.1', '192.0.2.1', '192.0.2.1'],
  ['AAAA', '2001:db8:0:0:1:0:0:1', '2001:db8::1:0:0:1', '2001:0DB8:0:0:1::1'],
  ['CNAME', 'Edge.test', 'Edge.test', 'edge.TEST.'],
  ['NS', 'xn--bcher-kva.test', 'xn--bcher-kva.test', 'bücher.test'],
  ['PTR', 'host.test', 'host.test', 'host.test.'],
  [
    'MX',
    { preference: 10, exchange: 'mail.test' },
    '10 mail.test',
    ['10  Mail.test.', 'mail.test'],
  ],
  ['SRV', { priority: 1, weight: 2, port: 3, target: 's.test' }, '1 2 3 s.test', '1 2 3 s.test.'],
  ['TXT', ['v=spf1 ', '-all'], 'v=spf1 -all', ['v=spf1 -all', '"v=spf1 " "-all"']],
  ['CAA', { flags: 0, tag: 'issue', value: 'ca.test' }, '0 issue ca.test', '0 issue "ca.test"'],
  ['SOA', SOA, 'ns.test me.test 1 2 3 4 5', 'ns.test. me.test. 1 2 3 4 5'],
])(
  '%s answers are shown, and compared whatever their spelling',
  async (type, data, shown, answers) => {
    const server = await serveDns(() => [{ answers: [{ name: 'shop.test', type, data }] }]);
    expect(await probe(at(server, type), { expect: { answers } })).toMatchObject({
      state: 'up',
      answers: [shown],
    });
    expect(await verdict(at(server, type), { expect: { answers: [shown, 'other'] } })).toBe(
      'down answer_mismatch',
    );
  },
);

test.each([
  ['NXDOMAIN', { flags: 3 }, 'down dns_not_found'],
  ['SERVFAIL', { flags: 2 }, 'down dns_failed'],
  ['REFUSED', { flags: 5 }, 'down dns_failed'],
  [
    'a CNAME alone',
    { answers: [{ name: 'shop.test', type: 'CNAME', data: 'x.test' }] },
    'down dns_no_answer',
  ],
  [
    'a question in another case',
    { questions: [{ name: 'SHOP.test', type: 'A' }], answers: [a('192.0.2.1')] },
    'up',
  ],
])('%s', async (_, reply, result) => {
  expect(await verdict(at(await serveDns(() => [reply])))).toBe(result);
});

test('only a reply with our id and question counts', async () => {
  const answers = [a('192.0.2.66')];
  const server = await serveDns(({ id }) => [
    Buffer.from('x'),
    { answers, id: id ^ 1 },
    { answers, type: 'query' },
    { answers, questions: [] },
    { answers, questions: [{ name: 'shoq.test', type: 'A' }] },
    { answers, questions: [{ name: 'shop.test', type: 'MX' }] },
    { answers: [a('192.0.2.1')] },
  ]);
  expect((await probe(at(server))).answers).toEqual(['192.0.2.1']);
});

const cutShort = ({ id, questions }, flags) =>
  dnsPacket
    .encode({ type: 'response', id, questions, flags, answers: [a('192.0.2.9')] })
    .subarray(0, -7);

test('a truncated reply is asked for again over TCP, within the same deadline', async () => {
  let overTcp = [{ answers: [a('192.0.2.1')] }];
  const server = await serveDns((query, over) =>
    over === 'tcp' ? overTcp : [cutShort(query, dnsPacket.TRUNCATED_RESPONSE)],
  );
  expect((await probe(at(server))).answers).toEqual(['192.0.2.1']);
  overTcp = [];
  expect((await probe(at(server), { timeout: '1s' })).error).toEqual({
    code: 'timeout',
    message: expect.stringContaining('over TCP'),
  });
});

test('a reply cut short without saying so is malformed', async () => {
  expect(await verdict(at(await serveDns((query) => [cutShort(query, 0)])))).toBe(
    'down malformed_response',
  );
});

test('a lost datagram is sent again', async () => {
  const server = await serveDns(() =>
    server.asked.length > 1 ? [{ answers: [a('192.0.2.1')] }] : [],
  );
  expect(await verdict(at(server))).toBe('up');
});

test('a server without EDNS is asked without it', async () => {
  const server = await serveDns(({ additionals }) => [
    additionals.length > 0 ? { flags: 1, questions: [] } : { answers: [a('192.0.2.1')] },
  ]);
  expect(await verdict(at(server))).toBe('up');
});

test("a closed port is down if it is the check's resolver, and unknown if it is ours", async () => {
  expect(await verdict('dns://127.0.0.1:1/shop.test')).toBe('down connection_refused');
  expect(await verdict('dns:///shop.test')).toBe('unknown resolver_unavailable');
});

test("the resolver may be the system's, or a name with a dead address", async () => {
  const { port } = await serveDns(() => [{ answers: [a('192.0.2.1')] }]);
  const names = namesFrom({ port, hosts: '127.0.0.2 ns.test\n127.0.0.1 ns.test' });
  expect(await verdict('dns:///shop.test', {}, { names })).toBe('up');
  expect(await verdict(`dns://ns.test:${port}/shop.test`, {}, { names })).toBe('up');
});

test('huge answers are all compared, and reported within the limits', async () => {
  const junk = Array(5).fill(Buffer.alloc(255, 0xff));
  const answers = [...Array(40).fill(junk), ...Array(100).fill('\x1b[2J\0'), 'last'].map(
    (data) => ({
      name: 'shop.test',
      type: 'TXT',
      data,
    }),
  );
  const server = await serveDns((_, over) => [
    over === 'tcp' ? { answers } : { flags: dnsPacket.TRUNCATED_RESPONSE },
  ]);
  expect(await verdict(at(server, 'TXT'), { expect: { answers: 'last' } })).toBe('up');
  const missing = Array(32).fill('語'.repeat(1_000));
  expect(await verdict(at(server, 'TXT'), { expect: { answers: missing } })).toBe(
    'down answer_mismatch',
  );
});
