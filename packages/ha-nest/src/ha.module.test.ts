import { Controller, Get, Inject, Module, Post, UseGuards } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { HealthCheckService, TerminusModule } from '@nestjs/terminus';
import { ScratchPostgres, waitFor } from '@probectl/devstack/testing';
import { Cluster } from '@probectl/ha-core';
import { HaHealthIndicator, HaModule, WriterGuard } from './index.ts';

let server, app;
let handled = 0;

@Controller()
class Routes {
  @Inject(Cluster) cluster;
  @Inject(HealthCheckService) health;
  @Inject(HaHealthIndicator) ha;

  @Post('write')
  write() {
    return this.cluster.shard().write(async ({ epoch }) => ({ epoch }));
  }

  @Post('guarded')
  @UseGuards(WriterGuard())
  guarded() {
    handled++;
  }

  @Get('readyz')
  ready() {
    return this.health.check([() => this.ha.check()]);
  }
}

beforeAll(async () => {
  server = await ScratchPostgres.start();
  const logger = { info() {}, warn() {}, error() {} };
  const useFactory = async () => ({
    region: 'us-east',
    shards: [{ name: 'main', url: server.url() }],
    logger,
    tuning: { probeIntervalMs: 100 },
  });
  @Module({
    imports: [HaModule.forRootAsync({ useFactory }), TerminusModule],
    controllers: [Routes],
  })
  class App {}
  app = await NestFactory.create(App, new FastifyAdapter(), { logger: false });
  await app.init();
  await app.get(Cluster).shard().install();
});
afterAll(() => server.stop());

const call = (method, url) => app.inject({ method, url });

test('with a writer, writes and guarded routes are served', async () => {
  expect((await call('POST', '/write')).json()).toEqual({ epoch: 1 });
  expect((await call('POST', '/guarded')).statusCode).toBe(201);
  expect(handled).toBe(1);
});

test('without one they are 503 with Retry-After, and the service stays ready', async () => {
  await server.query(`SELECT cluster_promote('us-east', open => false)`);
  for (const path of ['/write', '/guarded']) {
    const reply = await call('POST', path);
    expect(reply.statusCode).toBe(503);
    expect(reply.headers['retry-after']).toBe('1');
    expect(reply.headers['content-type']).toContain('application/problem+json');
    expect(reply.json()).toMatchObject({ code: 'writer_unavailable', reason: 'closed' });
  }
  expect(handled).toBe(1);
  const ready = await call('GET', '/readyz');
  expect(ready.statusCode).toBe(200);
  expect(ready.json().details.cluster).toMatchObject({ writes_usable: false, highest_epoch: 2 });
});

test('it is not ready while no node can serve reads, and closing the app ends its sessions', async () => {
  await server.kill();
  await waitFor('a 503', async () => (await call('GET', '/readyz')).statusCode === 503);
  await server.restart();
  await waitFor('a 200', async () => (await call('GET', '/readyz')).statusCode === 200);

  const shard = app.get(Cluster).shard();
  await app.close();
  await expect(shard.write(async () => {})).rejects.toMatchObject({ reason: 'stopped' });
  await waitFor('its sessions to end', async () => {
    return (
      (await server.query(`SELECT FROM pg_stat_activity WHERE application_name = 'ha-core'`))
        .length === 0
    );
  });
});
