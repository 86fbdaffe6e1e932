// Plain JavaScript, since it must run on the old Node that it refuses.
if (parseInt(process.versions.node) < 24) {
  console.error(
    `probectl needs Node 24 or later, and this is ${process.version}. Set-up brings its own only on Linux (x64 and arm64).\n` +
      'Install it from https://nodejs.org, or with `nvm install 24` or `brew install node`, and run this again.',
  );
  process.exit(1);
}
