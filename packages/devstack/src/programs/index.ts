export { findProgram } from './find-program.ts';
export { findNats, findPostgres, POSTGRES_MAJORS } from './servers.ts';
export { unpackDebianPackages, type PackageChoice, type Unpacked } from './unpack-debian.ts';
