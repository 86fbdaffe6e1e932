import { startTracing } from '@probectl/service/tracing';

// Libraries are instrumented as they load, so the rest is imported afterwards.
await startTracing('control-plane');
const { runService } = await import('@probectl/service');
const { controlPlane } = await import('./control-plane.ts');
await runService(controlPlane);
