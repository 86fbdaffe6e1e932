import { globSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { parse } from 'yaml';
import { ROOT } from '../drills/probectl.fixture.ts';
import { startApiServer } from './api-server.fixture.ts';
import { helm, named, ofKind, provideHelm, render } from './chart.fixture.ts';
import { whyNoConda } from './conda.fixture.ts';
import { unpackImagePackages } from './images.fixture.ts';
import { PARSERS, unpackPod } from './parsers.fixture.ts';
import { componentOf, environmentOf, podsOf } from './pod.fixture.ts';
import { attempt } from './run.fixture.ts';
import { makeSecrets } from './secrets.fixture.ts';

const STEP_MS = 900_000;
const TENANT = '0195c1de-0000-7000-8000-000000000001';

/** Every value that no example sets. */
const THE_REST = {
  name: 'watch',
  clusterDomain: 'eu.local',
  image: { tag: '1.2', pullSecrets: ['registry'] },
  regions: ['us-east', 'eu-west', 'ap-south'].map((name) => ({ name, domain: `${name}.internal` })),
  region: 'ap-south',
  link: { type: 'ClusterIP' },
  controlPlane: {
    tenantSecretsFrom: { [TENANT]: 'channel-secrets' },
    mountSecrets: ['channel-secrets'],
    envSecrets: ['telemetry-backups'],
    env: { PROBECTL_MAX_CHECKS: 1_000_000 },
    service: { type: 'LoadBalancer' },
    publicUrl: 'https://probectl.example',
    oidc: {
      issuer: 'https://login.example',
      clientId: 'probectl',
      groups: { 'cn=sre,ou=groups': 'admin', developers: 'editor' },
    },
    nodeSelector: { pool: 'monitoring' },
    tolerations: [{ key: 'monitoring', operator: 'Exists' }],
    podAnnotations: { team: 'sre' },
    priorityClassName: 'system-cluster-critical',
  },
  ingest: { autoscaling: { enabled: false } },
  postgres: {
    replication: 'async',
    nodes: 1,
    storage: { className: 'fast' },
    settings: { jit: false, max_connections: 300 },
    shards: {
      main: { backups: { secret: 'pgbackrest', keepFull: 5 } },
      '2': { externalSecret: 'database' },
      pair: { regions: ['eu-west', 'ap-south'], natsSecret: 'silo-nats', replication: 'sync' },
    },
  },
  agents: {
    '1': { tokenSecret: 'agent-token', secretsFrom: 'channel-secrets', storage: { size: '2Gi' } },
  },
  networkPolicy: {
    regionPeers: [{ namespaceSelector: {} }],
    clients: [{ ipBlock: { cidr: '192.0.2.0/24' } }],
    scrapers: [],
  },
};

const MODES: Record<string, [example: string, values?: object]> = {
  'a first install': ['two-regions', { region: 'us-east', postgres: { create: ['main'] } }],
  'outside a silo': ['production', { region: 'us-east' }],
  'inside a silo': ['production', { region: 'eu-west', postgres: { create: ['eu-1'] } }],
  'external stores': ['external-stores'],
  'agents alone': ['agents'],
  'the other values': ['two-regions', THE_REST],
};

(whyNoConda ? describe.skip : describe)(`the chart${whyNoConda ? `: ${whyNoConda}` : ''}`, () => {
  const rendered: Record<string, any[]> = {};
  let starting, secrets;

  const podOf = (mode, component) =>
    podsOf(rendered[mode]).find((pod) => componentOf(pod) === component);

  beforeAll(async () => {
    await provideHelm();
    starting = startApiServer();
    starting.catch(() => {});
    for (const [mode, [example, values]] of Object.entries(MODES))
      rendered[mode] = await render(example, values);

    const made = await (await makeSecrets()).of('eu-west');
    secrets = {
      ...made,
      probectl: { ...made.probectl, 'oidc-client-secret': 'from the provider' },
      'eu-1-passwords': made.probectl,
      'agent-token': { token: 'issued' },
      'channel-secrets': { PAGER: 'key' },
      'telemetry-backups': { AWS_ACCESS_KEY_ID: 'id', AWS_SECRET_ACCESS_KEY: 'key' },
      pgbackrest: { 'pgbackrest.conf': '[global]\n' },
      'eu-1-pgbackrest': { 'pgbackrest.conf': '[global]\n' },
      'silo-nats': { url: 'tls://probectl:password@nats.example:4222' },
      database: { url: 'postgres://probectl:password@db.example/probectl' },
      clickhouse: { url: 'https://probectl:password@clickhouse.example:8443/probectl' },
    };
  }, STEP_MS);

  afterAll(async () => (await starting)?.stop(), STEP_MS);

  test.each([
    ['no values', undefined, {}],
    ['every kind of object', ...MODES['inside a silo']],
  ])(
    'helm lint --strict passes with %s',
    async (_, example, values) => {
      const { code, stdout } = await helm(['lint', '--strict'], example, values);
      expect([code, stdout]).toEqual([0, expect.stringContaining('0 chart(s) failed')]);
    },
    STEP_MS,
  );

  test.each([
    [
      'of form',
      {
        region: 'US-East',
        contolPlane: {},
        image: { repository: 'https://registry.example' },
        ingest: { replicas: 0, env: { PROBECTL_RETENTION: ['30d'] } },
        postgres: { replication: 'synchronous', storage: { size: '20GB' }, create: true },
        agents: { office: { token: 'in plain text' } },
      },
      [
        '/region',
        'contolPlane',
        '/image/repository',
        '/ingest/replicas',
        'PROBECTL_RETENTION',
        "'sync', 'async'",
        '/postgres/storage/size',
        '/postgres/create',
        'tokenSecret',
      ],
    ],
    [
      'between values',
      {
        region: 'eu-west',
        regions: [
          { name: 'us-east', telemetryBackups: 's3://bucket' },
          { name: 'eu-west', domain: 'eu.internal', cidrs: ['10.20.0.0/16'] },
        ],
        postgres: {
          create: ['main', 'absent'],
          shards: {
            main: { nodes: 9 },
            bank: { regions: ['eu-wset'], backups: { secret: 'far' } },
            small: { regions: ['eu-west'] },
          },
        },
        ingest: { replicas: 9, env: { PROBECTL_STREAM_MAX_MIB: 8192 } },
        monitoring: { rules: true },
        agents: { a: { tokenSecret: 'one' }, b: { tokenSecret: 'one' } },
      },
      [
        'us-east needs a domain',
        'us-east needs cidrs',
        'needs ingest.backupsSecret',
        'only us-east creates main',
        'names absent',
        'at most 16',
        'names eu-wset',
        'bank.backups.region',
        'small.nodes must be 3',
        'maxReplicas',
        'at least 32768Mi',
        'needs monitoring.docsUrl',
        'agents.b needs a token of its own',
      ],
    ],
    ['such as naming no region', {}, ['region must be one of regions (us-east, eu-west)']],
    [
      'such as overriding what it derives',
      { region: 'us-east', admin: { env: { PROBECTL_REGION: 'eu-west' } } },
      ['admin.env cannot set PROBECTL_REGION'],
    ],
  ])(
    'it names mistakes %s',
    async (_, values, complaints) => {
      const { code, stderr } = await helm(['template', 'probectl'], 'two-regions', values);
      expect(code).toBe(1);
      for (const complaint of complaints) expect(stderr).toContain(complaint);
    },
    STEP_MS,
  );

  test.each(Object.keys(MODES))('%s: each program accepts its settings', async (mode) => {
    const objects = rendered[mode];
    const pods = podsOf(objects).filter((pod) => componentOf(pod) in PARSERS);
    expect(pods.length).toBeGreaterThan(0);
    for (const pod of pods) {
      const { env } = await unpackPod(pod, objects, secrets);
      expect(await PARSERS[componentOf(pod)](env)).toBeDefined();
    }
  });

  // A parser passes over a variable that it does not know.
  test('every variable that it sets is one that something reads', async () => {
    const files = globSync(['{apps,packages}/*/src/**/*.ts', 'infra/nats/*.conf'], {
      cwd: ROOT,
      exclude: ['**/*.{test,fixture}.ts', 'packages/devstack/**'],
    });
    const source = (
      await Promise.all(files.map((file) => readFile(join(ROOT, file), 'utf8')))
    ).join();
    const known = new Set(source.match(/\bPROBECTL_\w+/g));
    const set = Object.values(rendered)
      .flatMap(podsOf)
      .flatMap((pod) => Object.keys(environmentOf(pod, secrets)));
    // The names of a shard's variables are put together, and the next test reads them.
    const plain = set.filter((name) => /^PROBECTL_(?!SHARD_|DATABASE_)/.test(name));
    expect(plain.filter((name) => !known.has(name))).toEqual([]);
  });

  test("only a silo's regions get its nodes, its address or its passwords", async () => {
    const shardsIn = async (mode) => {
      const { env } = await unpackPod(podOf(mode, 'ingest'), rendered[mode], secrets);
      return PARSERS.ingest(env).config;
    };
    expect(await shardsIn('inside a silo')).toMatchObject({
      shards: [
        { name: 'main', readUrl: expect.stringMatching(/@probectl-eu-west-/) },
        { name: 'eu-1', regions: ['eu-west'], readUrl: expect.stringContaining('eu-west-eu-1-2') },
      ],
    });
    expect(await shardsIn('outside a silo')).toMatchObject({
      shards: [{ name: 'main' }],
      distantSilos: [{ name: 'eu-1', regions: ['eu-west'] }],
    });
    expect(JSON.stringify(rendered['outside a silo'])).not.toMatch(/eu-1[-/]/);
    const exported = ofKind(rendered['inside a silo'], 'ServiceExport').map(
      ({ metadata }) => metadata.name,
    );
    expect(exported.sort()).toEqual(
      ['admin', 'postgres-1', 'postgres-2'].map((name) => `probectl-eu-west-${name}`),
    );
    expect(
      JSON.stringify(named(rendered['inside a silo'], 'NetworkPolicy', 'probectl-postgres-eu-1')),
    ).not.toContain('ipBlock');
  });

  test('admins reach each other if a silo is hidden from one, and otherwise do not', () => {
    const own = 'https://probectl-admin.probectl.svc.cluster.local:8082';
    const other = 'https://probectl-eu-west-admin.probectl.svc.clusterset.local:8082';
    expect(environmentOf(podOf('outside a silo', 'admin'), secrets)).toMatchObject({
      PROBECTL_ADMIN_URLS: `eu-west=${other},us-east=${own}`,
      PROBECTL_ADMIN_URL: `${own},${other}`,
    });
    const callers = (mode) =>
      named(rendered[mode], 'NetworkPolicy', 'probectl-admin').spec.ingress[0].from;
    expect(callers('inside a silo')).toContainEqual({ ipBlock: { cidr: '10.10.0.0/16' } });
    expect(
      named(rendered['inside a silo'], 'Service', 'probectl-eu-west-admin').spec,
    ).toMatchObject({ publishNotReadyAddresses: false, ports: [{ port: 8082 }] });

    expect(callers('a first install').filter(({ ipBlock }) => ipBlock)).toEqual([]);
    expect(named(rendered['a first install'], 'Service', 'probectl-us-east-admin')).toBeUndefined();
  });

  test('metrics have a port of their own, which only scrapers reach', async () => {
    const objects = rendered['inside a silo'];
    const [{ spec: monitor }] = ofKind(objects, 'ServiceMonitor');
    for (const component of ['control-plane', 'ingest', 'admin']) {
      const name = `probectl-${component}`;
      const pod = podOf('inside a silo', component);
      const { env } = await unpackPod(pod, objects, secrets);
      const { port } = PARSERS[component](env).config.metricsListen;
      const own = named(objects, 'Service', name);
      expect(own.spec.ports).toMatchObject([{ targetPort: 'https' }]);
      expect(pod.spec.containers[0].ports).toContainEqual({ name: 'metrics', containerPort: port });
      expect(named(objects, 'Service', `${name}-metrics`)).toMatchObject({
        metadata: { labels: { ...monitor.selector.matchLabels, [monitor.jobLabel]: name } },
        spec: { clusterIP: 'None', ports: [{ name: monitor.endpoints[0].port, port }] },
      });
      const { ingress } = named(objects, 'NetworkPolicy', name).spec;
      expect(ingress.filter(({ ports }) => ports[0].port === port)).toMatchObject([
        { from: [{ namespaceSelector: { matchLabels: expect.anything() } }] },
      ]);
    }
  });

  test('replicas keep apart even on nodes that name no zone', () => {
    for (const component of ['control-plane', 'ingest', 'admin', 'postgres']) {
      const { podAntiAffinity } = podOf('a first install', component).spec.affinity;
      expect(podAntiAffinity.preferredDuringSchedulingIgnoredDuringExecution).toMatchObject([
        { podAffinityTerm: { topologyKey: 'kubernetes.io/hostname' } },
      ]);
    }
  });

  test("every load balancer keeps its callers' addresses", () => {
    const balancers = ofKind(Object.values(rendered).flat(), 'Service').filter(
      ({ spec }) => spec.type === 'LoadBalancer',
    );
    expect(balancers.map(({ metadata }) => metadata.name)).toContain('watch-control-plane');
    for (const { spec } of balancers) expect(spec.externalTrafficPolicy).toBe('Local');
  });

  test.each([
    ['a first install', 'tls-hub.conf'],
    ['inside a silo', 'tls-leaf.conf'],
    ['external stores', 'tls-nats.conf'],
  ])(
    '%s: nats-server accepts %s, which syncs every write',
    async (mode, file) => {
      const pod = podOf(mode, 'nats');
      expect(pod.spec.containers[0].command.at(-1)).toBe(file);
      const { root, env } = await unpackPod(pod, rendered[mode], secrets);
      const folder = join(root, 'etc/probectl/config');
      expect(await readFile(join(folder, 'nats.conf'), 'utf8')).toMatch(
        /^ +sync_interval: always$/m,
      );
      const server = join(await unpackImagePackages(), 'usr/sbin/nats-server');
      const { code, stderr } = await attempt(
        { file: server, args: ['-t', '--config', join(folder, file)] },
        { env },
      );
      expect([code, stderr]).toEqual([0, expect.stringContaining('is valid')]);
    },
    STEP_MS,
  );

  test("the rules and the dashboard are infra's, and each rule links to its runbook", async () => {
    const objects = rendered['inside a silo'];
    const read = (path) => readFile(join(ROOT, 'infra', path), 'utf8');
    const [{ spec }] = ofKind(objects, 'PrometheusRule');
    expect(spec).toMatchObject(parse(await read('prometheus/alerts.yaml')));
    for (const { alert, annotations } of spec.groups.flatMap(({ rules }) => rules)) {
      expect(annotations.runbook_url).toBe(
        `https://git.example/sre/probectl/blob/main/docs/operations.md#${alert.toLowerCase()}`,
      );
    }
    expect(named(objects, 'ConfigMap', 'probectl-dashboard').data).toEqual({
      'probectl.json': await read('grafana/probectl.json'),
    });
  });

  test('it holds no secret, and no container can write to its image', () => {
    const objects = Object.values(rendered).flat();
    expect(ofKind(objects, 'Secret')).toEqual([]);
    for (const { spec } of podsOf(objects))
      expect(spec.containers).toMatchObject([
        { securityContext: { readOnlyRootFilesystem: true } },
      ]);
  });

  test.each(Object.keys(MODES))(
    '%s: an API server accepts every object and pod',
    async (mode) => {
      const { objection } = await starting;
      const custom = /^(monitoring\.coreos\.com|cert-manager\.io|multicluster\.x-k8s\.io)\//;
      const builtIn = rendered[mode].filter(({ apiVersion }) => !custom.test(apiVersion));
      const said = [];
      for (const object of [...builtIn, ...podsOf(builtIn)]) said.push(await objection(object));
      expect(said.filter(Boolean)).toEqual([]);
    },
    STEP_MS,
  );

  test(
    'that server would refuse a misspelt field, or a pod that may gain privileges',
    async () => {
      const { objection } = await starting;
      const spoilt = (from, to) =>
        JSON.parse(JSON.stringify(podOf('agents alone', 'agent')).replace(from, to));
      expect(await objection(spoilt('fsGroup', 'fsgroup'))).toContain('unknown field');
      expect(await objection(spoilt('Escalation":false', 'Escalation":true'))).toContain(
        'violates PodSecurity',
      );
    },
    STEP_MS,
  );
});
