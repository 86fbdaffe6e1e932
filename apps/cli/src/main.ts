#!/usr/bin/env node
import { run } from './command/run.ts';
import { createProgram } from './program.ts';

await run(createProgram(), process.argv.slice(2));
