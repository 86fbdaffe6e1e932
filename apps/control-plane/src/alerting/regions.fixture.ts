import { pause, verdictsSubject } from '@probectl/contracts';
import { ScratchNats } from '@probectl/devstack/testing';
import { Bus, BusLease } from '@probectl/service';
import { aVerdict } from './configuration/config.fixture.ts';
import { Evaluator } from './evaluator.ts';

const NAMES = ['east', 'west'];
const noDatabase = () => Promise.reject(new Error('No database answers'));

/** Two regions' evaluators with no database, each with a JetStream of its own. */
export async function twoRegions(configs) {
  const stopping = new AbortController();
  const { signal } = stopping;
  const logger: any = { child: () => logger, debug() {}, info() {}, warn() {}, error() {} };
  const servers = await Promise.all(NAMES.map((domain) => ScratchNats.start({ domain })));
  const connect = ({ port }, region) => {
    const address = { servers: [`127.0.0.1:${port}`] } as any;
    return new Bus({ address, name: region, region, logger, onLost() {} });
  };
  const stores = NAMES.map((region, n) => connect(servers[n], region));
  const links = NAMES.map((region) => connect(servers[0], region));
  await Promise.all([...stores, ...links].map(({ connection }) => connection));

  const sent = [];
  const terms = [];
  const sender = {
    send(tenant, channel, parcels) {
      const notes = parcels.map(({ record, event }) => `${event} ${record.kind} ${record.name}`);
      sent.push({ tenant: tenant.id, channel: channel.name, notes });
      return pause(1, signal).then(() => ({ kind: 'delivered' }));
    },
  };
  const running = NAMES.map((region, n) => {
    const around: any = {
      bus: Object.assign(links[n], { jetstream: () => stores[n].jetstream() }),
      config: { region, regions: NAMES },
      settings: { silenceMs: 60_000, replicas: 1 },
      watches: [
        {
          isLoaded: true,
          tenants: new Map(configs.map((config) => [config.tenant.id, config])),
          shard: { name: 'main', read: noDatabase },
        },
      ],
      regions: { latest: noDatabase },
      metrics: { follow() {}, dropped: { inc() {} } },
      sender,
      logger,
    };
    // Both evaluators share one thread here, so the real 5 s would be a test of spare CPU.
    const lease = new BusLease(stores[n], logger, {
      name: 'evaluator',
      ttlMs: 30_000,
      replicas: 1,
    });
    return lease.run(async (term) => {
      terms.push(await Evaluator.open(around, term));
      await terms.at(-1).run();
    }, signal);
  });

  return {
    sent,
    terms,
    /** Two results in a row for each of the tenant's checks. */
    async report({ tenant, monitored }, state) {
      const rules = [...monitored.checks.values()];
      while (rules.length > 0) {
        const verdicts = rules
          .splice(0, 1_000)
          .flatMap((rule) => [1, 0].map((ageMs) => aVerdict(rule, state, Date.now() - ageMs)));
        links[0].tell(verdictsSubject('east', tenant.id), { location: 'a', verdicts });
        await pause(20, signal);
      }
    },
    async stop() {
      stopping.abort();
      await Promise.all(running);
      await Promise.all([...stores, ...links].map((bus) => bus.close()));
      await Promise.all(servers.map((server) => server.stop()));
    },
  };
}
