#!/bin/sh
# node_modules/.bin/probectl: runs this checkout's CLI on the Node that set-up installed,
# whichever one the caller's PATH has.
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# How hints name this command. npm puts its folder on the PATH of a script, but not of the user.
export PROBECTL_COMMAND="$root/node_modules/.bin/probectl"
if [ -z "$npm_lifecycle_event" ] && [ "$(command -v probectl)" = "$PROBECTL_COMMAND" ]; then
  PROBECTL_COMMAND=probectl
fi
PATH="$root/node_modules/.bin:$PATH" exec node "$root/apps/cli/dist/main.js" "$@"
