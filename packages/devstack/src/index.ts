export { DevstackError } from './devstack-error.ts';
export { readStackFile, type StackFile } from './folder/stack-file.ts';
