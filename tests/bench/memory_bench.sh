#!/bin/sh
# Runs a command of hone's, and prints how much of the host's memory it held with its workers. Compilers do not count.
# usage: tests/bench/memory_bench.sh hone tune --budget 10m
set -eu

samples=$(mktemp)
trap 'rm -f "$samples"' EXIT

"$@" &
tuner=$!
while kill -0 "$tuner" 2> /dev/null; do
    ps -o pid=,rss=,args= --pid "$tuner" --ppid "$tuner" |
        awk -v tuner="$tuner" '$1 == tuner || $4 == "worker" { kibibytes += $2 } END { print kibibytes + 0 }' >> "$samples"
    sleep 0.2
done
wait "$tuner"

sort -n "$samples" | awk '{ gibibytes[NR] = $1 / 1048576 } END {
    printf "Resident memory in %d samples: %.2f GiB at the median, and %.2f at the peak.\n",
        NR, gibibytes[int((NR + 1) / 2)], gibibytes[NR]
}'
