// A whole service on ha-core. POST counts a visit, GET reads the count.
//   DATABASE_URL=postgres://user:password@a:5432,b:5432/db node counter-service.ts
import { createServer } from 'node:http';
import { Cluster, HaError } from '@probectl/ha-core';

const { DATABASE_URL = '', READ_URL, DIRECT_URL, PORT = '8080' } = process.env;
const cluster = new Cluster({
  region: 'us-east',
  shards: [{ name: 'main', url: DATABASE_URL, readUrl: READ_URL, directUrl: DIRECT_URL }],
});
const shard = cluster.shard();
cluster.start();

// One replica at a time does this; the others stand by.
shard.lease('upkeep', { everyMs: 60_000 }, (term) =>
  term.write(async (tx) => {
    await tx.query('CREATE TABLE IF NOT EXISTS visits (at timestamptz DEFAULT now())');
    await tx.query(`DELETE FROM visits WHERE at < now() - interval '1 day'`);
  }),
);

async function answer(method = 'GET', path = '/'): Promise<unknown> {
  if (path === '/readyz') return cluster.health();
  if (method === 'POST') {
    await shard.write((tx) => tx.query('INSERT INTO visits DEFAULT VALUES'));
    return { counted: true };
  }
  const { rows } = await shard.read((tx) => tx.query('SELECT count(*)::int AS visits FROM visits'));
  return rows[0];
}

const server = createServer((request, response) => {
  answer(request.method, request.url).then(
    (body) => response.end(JSON.stringify(body)),
    (error: unknown) => {
      if (error instanceof HaError) {
        response.writeHead(503, { 'Retry-After': error.retryAfterSeconds });
        response.end(JSON.stringify({ code: error.code, detail: error.message }));
      } else {
        console.error(error);
        response.writeHead(500).end();
      }
    },
  );
}).listen(Number(PORT), '127.0.0.1');

process.once('SIGTERM', () => server.close(() => void cluster.stop()));
// Or run `fenceSql()` among your own migrations.
shard.install().catch((error: unknown) => console.error('The fence is not installed:', error));
