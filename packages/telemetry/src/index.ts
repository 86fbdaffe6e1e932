export { EmbeddedStore } from './embedded/embedded-store.ts';
export { enforceRetention } from './retention/enforce-retention.ts';
export type { ResultBatch, TelemetryStore } from './store/telemetry-store.ts';
