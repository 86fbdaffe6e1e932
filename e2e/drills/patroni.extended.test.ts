// Someone else's failover: the control plane knows one URL, and Patroni moves what is behind it.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort, ScratchNats, waitFor } from '@probectl/devstack/testing';
import { startHaproxy } from '../peers/haproxy.ts';
import { Patroni } from '../peers/patroni.ts';
import { client, startApp } from './probectl.fixture.ts';

test('behind HAProxy, a control plane rides out a Patroni switchover and an unattended failover', async () => {
  // Short enough to wait for, and long enough that a loaded machine does not depose a living leader.
  const patroni = await Patroni.start({ nodes: 3, ttlSeconds: 15 });
  const [haproxy, nats] = await Promise.all([
    startHaproxy(patroni),
    ScratchNats.start({ domain: 'home' }),
  ]);
  await patroni.query(haproxy, `CREATE ROLE probectl LOGIN PASSWORD 'service'`);
  await patroni.query(haproxy, 'CREATE DATABASE probectl OWNER probectl');

  const [port, token] = [await freePort(), randomUUID()];
  const controlPlane = startApp('control-plane', {
    PROBECTL_DATABASE_URL: `postgres://probectl:service@127.0.0.1:${haproxy.port}/probectl`,
    PROBECTL_LISTEN: `127.0.0.1:${port}`,
    PROBECTL_REGION: 'home',
    PROBECTL_NATS_URL: nats.url,
    PROBECTL_BOOTSTRAP_TOKEN: token,
  });
  const api = client(`http://127.0.0.1:${port}`, token);
  await waitFor('the API', async () => (await api('GET', '/v1/checks')).status === 200, {
    timeoutMs: 60_000,
  });

  const acknowledged = [];
  const refused = [];
  let writing = true;
  const writers = Array.from({ length: 4 }, async () => {
    while (writing) {
      const name = `check-${randomUUID()}`;
      const reply = await api('POST', '/v1/checks', { name, target: 'tcp://127.0.0.1:9' }).catch(
        (error) => ({ status: String(error), json: undefined }),
      );
      if (reply.status === 201) acknowledged.push(name);
      else refused.push({ name, status: reply.status, code: reply.json?.code });
      await sleep(50);
    }
  });

  const expectToCarryOn = async (epoch, leader) => {
    const roles = await patroni.settled();
    expect(roles.leader).toBe(leader);
    const enough = acknowledged.length + 20;
    await waitFor('more writes', () => acknowledged.length >= enough, { timeoutMs: 60_000 });

    const expected = [...acknowledged];
    const stored = new Set(
      (await patroni.query(leader, 'SELECT name FROM checks', 'probectl')).map(({ name }) => name),
    );
    expect(expected.filter((name) => !stored.has(name))).toEqual([]);
    expect(refused.filter(({ status }) => status !== 503)).toEqual([]);
    // Only a reply that admits to not knowing may hide a write that happened.
    expect(
      refused.filter(({ name, code }) => stored.has(name) && code !== 'write_outcome_unknown'),
    ).toEqual([]);
    expect(
      await patroni.query(leader, 'SELECT epoch::integer FROM cluster_state', 'probectl'),
    ).toEqual([{ epoch }]);
    expect((await api('GET', '/readyz')).json.cluster).toMatchObject({ highest_epoch: epoch });
    return roles;
  };

  try {
    const first = await expectToCarryOn(1, (await patroni.settled()).leader);

    await patroni.switchover(first);
    const second = await expectToCarryOn(2, first.standby);

    const refusedBefore = refused.length;
    await patroni.kill(second.leader);
    await expectToCarryOn(3, second.standby);
    expect(refused.length).toBeGreaterThan(refusedBefore);
  } finally {
    writing = false;
    await Promise.all(writers);
  }
  expect(await controlPlane.stop()).toEqual([0, null]);
  await Promise.all([patroni.stop(), nats.stop()]);
}, 600_000);
