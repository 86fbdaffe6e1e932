export { haProblem, type HaProblem } from './ha-problem.ts';
export { HaHealthIndicator } from './ha.health.ts';
export { HaModule } from './ha.module.ts';
export { WriterGuard } from './writer.guard.ts';
