import { Module, type DynamicModule } from '@nestjs/common';
import { TerminusModule } from '@nestjs/terminus';
import { NatsTermBus } from '@probectl/ha-core/nats';
import { HaModule } from '@probectl/ha-nest';
import { Registry } from 'prom-client';
import { Bus } from '../bus/bus.ts';
import { ServiceConfig } from '../configuration/service-config.ts';
import { HealthController } from '../health/health.controller.ts';
import { MetricsController } from '../health/metrics.controller.ts';
import { Readiness } from '../health/readiness.ts';
import { LOGGER, type Logger } from '../logging/logger.ts';
import { Drain } from './drain.ts';

export interface ServiceParts {
  readonly config: ServiceConfig;
  readonly logger: Logger;
  readonly registry: Registry;
  readonly bus: Bus;
  readonly drain: Drain;
  readonly onSuperseded: () => void;
}

/** What every module of a service may inject, and the routes that every service has. */
@Module({})
export class ServiceModule {
  static of({ config, logger, registry, bus, drain, onSuperseded }: ServiceParts): DynamicModule {
    const providers = [
      { provide: ServiceConfig, useValue: config },
      { provide: LOGGER, useValue: logger },
      { provide: Registry, useValue: registry },
      { provide: Bus, useValue: bus },
      { provide: Drain, useValue: drain },
      { provide: Readiness, useValue: new Readiness() },
    ];
    const ha = HaModule.forRootAsync({
      useFactory: () => ({
        region: config.region,
        regions: config.regions,
        residency: config.residency,
        replicationMode: config.replicationMode,
        rpoTargetSeconds: config.rpoTargetSeconds,
        rtoTargetSeconds: config.rtoTargetSeconds,
        fenceMode: config.fenceMode,
        drPrefixes: config.drPrefixes,
        shards: config.shards,
        tuning: config.tuning,
        bus: bus.configured
          ? new NatsTermBus(bus.connection, { region: config.region })
          : undefined,
        logger,
        onSuperseded,
      }),
    });
    return {
      module: ServiceModule,
      global: true,
      imports: [ha, TerminusModule.forRoot({ logger: false })],
      controllers: [HealthController, MetricsController],
      providers,
      exports: providers.map(({ provide }) => provide),
    };
  }
}
