#!/usr/bin/env bash
# Decide and mine a corpus in shards with GNU parallel. Options after the folder go to parallel: add --sshlogin to use
# other machines that have opinionkit on their PATH.
#
# usage: parallel.sh POSTS.jsonl OUTPUT_FOLDER [PARALLEL_OPTION...]
set -euo pipefail
posts=$1 output=$2
shift 2
mkdir -p "$output"
shard=(parallel --pipe --keep-order --halt now,fail=1 --block 1M "$@")
export PARALLEL_SHELL=bash

"${shard[@]}" 'set -o pipefail; op-parse --threads 1 | op-pair --threads 1' < "$posts" > "$output/paired.jsonl"
"${shard[@]}" op-side --threads 1 < "$output/paired.jsonl" > "$output/sides.jsonl"
# Tables that follow one another in a stream add up, like tables in separate files.
"${shard[@]}" op-mine < "$output/paired.jsonl" | op-mine --merge > "$output/table.jsonl"
