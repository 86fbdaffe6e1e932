import { Controller, Get, Header } from '@nestjs/common';
import { Cluster } from '@probectl/ha-core';
import { registerClusterMetrics } from '@probectl/ha-core/metrics';
import { Gauge, prometheusContentType, Registry } from 'prom-client';
import { Bus } from '../bus/bus.ts';

@Controller()
export class MetricsController {
  readonly #registry: Registry;

  constructor(registry: Registry, cluster: Cluster, bus: Bus) {
    this.#registry = registry;
    registerClusterMetrics(cluster, registry, { prefix: 'probectl' });
    if (!bus.configured) return;
    new Gauge({
      name: 'probectl_nats_connected',
      help: "1 while connected to the region's NATS",
      registers: [registry],
      collect() {
        this.set(Number(bus.connected));
      },
    });
  }

  @Get('metrics')
  @Header('content-type', prometheusContentType)
  metrics(): Promise<string> {
    return this.#registry.metrics();
  }
}
