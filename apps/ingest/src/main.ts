import { startTracing } from '@probectl/service/tracing';

await startTracing('ingest');
const { runService } = await import('@probectl/service');
const { ingest } = await import('./ingest.ts');
await runService(ingest);
