export { Link } from '../network/link.ts';
export { freePort } from '../network/ports.ts';
export { handOver, withoutRoot } from '../processes/drop-root.ts';
export { waitFor } from '../wait-for.ts';
export { killAtExit, scratchDir } from './leftovers.ts';
export { ScratchNats } from './scratch-nats.ts';
export { ScratchPostgres } from './scratch-postgres.ts';
export { clearDeadPostgres } from '../processes/dead-postgres.ts';
export { ScratchProcess } from './scratch-process.ts';
