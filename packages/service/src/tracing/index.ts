/**
 * Each app's main.ts awaits `startTracing`, and only then imports the rest, with `import()`:
 * pg is instrumented as it loads.
 */
export { startTracing } from './sdk.ts';
