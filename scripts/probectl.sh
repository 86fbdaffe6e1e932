#!/bin/sh
# node_modules/.bin/probectl: runs this checkout's CLI on the Node that set-up installed,
# whichever one the caller's PATH has.
root=$(dirname "$(dirname "$(readlink -f "$0")")")
# For the commands that `dev up` suggests: this folder is seldom on the user's PATH.
export PROBECTL_COMMAND="$root/node_modules/.bin/probectl"
PATH="$root/node_modules/.bin:$PATH" exec node "$root/apps/cli/dist/main.js" "$@"
