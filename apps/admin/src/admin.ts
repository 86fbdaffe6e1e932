import { Module } from '@nestjs/common';
import type { ServiceDefinition } from '@probectl/service';
import { AdminConfig, adminEnvironmentSchema } from './admin-config.ts';
import { StatusController } from './status/status.controller.ts';
import { StatusService } from './status/status.service.ts';

@Module({ controllers: [StatusController], providers: [StatusService] })
class AdminModule {}

export const admin: ServiceDefinition<typeof adminEnvironmentSchema> = {
  name: 'admin',
  defaultPort: 8082,
  nats: 'optional',
  environment: adminEnvironmentSchema,
  module: (settings, config) => ({
    module: AdminModule,
    providers: [{ provide: AdminConfig, useValue: new AdminConfig(settings, config) }],
  }),
};
