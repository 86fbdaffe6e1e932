export * from './ask-keeper.ts';
export * from './cluster-status.ts';
export * from './current-primary.ts';
export * from './keeper-report.ts';
export * from './topology.ts';
export * from './topology-file.ts';
export * from './call-keeper.ts';
export * from './operation.ts';
