import { Cluster, type ClusterOptions } from '@probectl/ha-core';
import {
  ConfigurableModuleBuilder,
  Global,
  Module,
  type OnApplicationShutdown,
  type OnModuleInit,
} from '@nestjs/common';
import { APP_FILTER } from '@nestjs/core';
import { HaExceptionFilter } from './ha-exception.filter.ts';
import { HaHealthIndicator } from './ha.health.ts';

const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN } =
  new ConfigurableModuleBuilder<ClusterOptions>().setClassMethodName('forRoot').build();

/** Provides `Cluster` everywhere, and answers its errors with 503. Use `forRoot` or `forRootAsync`. */
@Global()
@Module({
  providers: [
    {
      provide: Cluster,
      inject: [MODULE_OPTIONS_TOKEN],
      useFactory: (options: ClusterOptions): Cluster => new Cluster(options),
    },
    { provide: APP_FILTER, useClass: HaExceptionFilter },
    HaHealthIndicator,
  ],
  exports: [Cluster, HaHealthIndicator],
})
export class HaModule
  extends ConfigurableModuleClass
  implements OnModuleInit, OnApplicationShutdown
{
  constructor(private readonly cluster: Cluster) {
    super();
  }

  onModuleInit(): void {
    this.cluster.start();
  }

  /** Nest's last hook, after the HTTP server has drained. */
  onApplicationShutdown(): Promise<void> {
    return this.cluster.stop();
  }
}
