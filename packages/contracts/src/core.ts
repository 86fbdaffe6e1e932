/**
 * What it takes to read settings and talk to admin. Building the other schemas is a quarter of the
 * CLI's start-up, which counts towards the time that a failover takes.
 */
export * from './agent/sending-on.ts';
export * from './api/access.ts';
export * from './api/cluster.ts';
export * from './cluster/index.ts';
export * from './input/duration.ts';
export * from './input/environment.ts';
export * from './input/explain.ts';
export * from './input/text.ts';
export * from './input/time.ts';
export * from './limits.ts';
export * from './tls/tls-files.ts';
export * from './waiting/follow-files.ts';
export * from './waiting/pause.ts';
