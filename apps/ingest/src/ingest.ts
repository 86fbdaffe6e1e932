import { Module } from '@nestjs/common';
import type { ServiceDefinition } from '@probectl/service';
import { EmbeddedStore } from '@probectl/telemetry';
import { AgentDirectory } from './agents/agent-directory.ts';
import { AgentGuard } from './agents/agent.guard.ts';
import { AssignmentsController } from './assignments/assignments.controller.ts';
import { IngestMetrics } from './metrics.ts';
import { QueryResponder } from './queries/query-responder.ts';
import { ResultsController } from './results/results.controller.ts';
import { Settings, settingsSchema } from './settings.ts';
import { STORE, StoreUpkeep } from './store/store-upkeep.ts';
import { ResultsStream } from './stream/results-stream.ts';
import { StreamConsumer } from './stream/stream-consumer.ts';
import { Tenants } from './tenants/tenants.ts';

@Module({
  controllers: [AssignmentsController, ResultsController],
  providers: [
    AgentDirectory,
    AgentGuard,
    IngestMetrics,
    QueryResponder,
    ResultsStream,
    StoreUpkeep,
    StreamConsumer,
    Tenants,
  ],
})
class IngestModule {}

export const ingest: ServiceDefinition<typeof settingsSchema> = {
  name: 'ingest',
  defaultPort: 8081,
  environment: settingsSchema,
  module: (settings) => ({
    module: IngestModule,
    providers: [
      { provide: Settings, useValue: settings },
      { provide: STORE, useFactory: () => EmbeddedStore.open(settings.dataDir) },
    ],
  }),
};
