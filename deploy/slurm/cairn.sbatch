#!/bin/bash
# Runs one Cairn task on a Slurm allocation, with its database kept on shared storage.
#
#   sbatch --nodes 4 --time 12:00:00 cairn.sbatch /shared/kalah build kalah --stones 34
#
# The first node runs the coordinator on a local copy of the database, and every node runs a worker.
# Shortly before the time limit the job saves and requeues itself. See docs/deploy.md.
#
#SBATCH --job-name=cairn
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --no-kill
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=B:USR1@600
set -euo pipefail

: "${CAIRN:=cairn}"             # the program, at the same path on every node
: "${CAIRN_SAVE_SECONDS:=1800}" # from one copy to shared storage to the next
: "${CAIRN_CACHE:=8G}"          # each node's cache of fetched blocks
: "${CAIRN_MAX_REQUEUES:=50}"
# CAIRN_SCRATCH: a folder on each node's own disk. CAIRN_HOST: the first node, as the others call it.

coordinator='' workers='' client='' saver='' # process ids
stop=''                                      # the signal that asked us to

say() { echo "cairn.sbatch: $*" >&2; }
refuse() { say "$*" && exit 2; }
running() { [[ -n $1 ]] && kill -0 "$1" 2>/dev/null; }
pause() { sleep "$1" || true; }

end() {
    running "$1" || return 0
    kill "$1" 2>/dev/null || true
    while running "$1"; do pause 0.1; done
}

make_scratch() {
    mktemp -d "${CAIRN_SCRATCH:-${SLURM_TMPDIR:-${TMPDIR:-/tmp}}}/cairn-$SLURM_JOB_ID-XXXXXX"
}

# Two jobs would overwrite each other's copies. Not every file system has locks; then go on without.
claim_database() {
    mkdir -p "$(dirname "$shared")"
    exec 9>>"$shared.lock"
    flock --nonblock --conflict-exit-code 75 9 || (($? != 75)) ||
        refuse "another job is using $shared; submit this one with --dependency=afterany:ITS_ID"
}

restore() {
    "$CAIRN" info --db "$shared" >/dev/null # refuses a folder that holds something else
    [[ -s $shared/data.mdb ]] || return 0
    say "resuming from $shared"
    "$CAIRN" copy --db "$shared" "$scratch/db" >&2
}

make_keys() {
    rm -rf "$keys"
    mkdir -m 700 "$keys"
    "$CAIRN" keygen --quiet "$keys/cluster" >/dev/null
}

start_coordinator() {
    "$CAIRN" coordinator --json --db "$scratch/db" --listen 'tcp://0.0.0.0:*' \
        --key "$keys/cluster.key" >"$scratch/listening" &
    coordinator=$!
    until [[ -s $scratch/listening ]]; do
        running "$coordinator" || { say "the coordinator did not start" && exit 1; }
        pause 0.1
    done
    local host port
    host=${CAIRN_HOST:-$(scontrol show node "$SLURMD_NODENAME" | grep -oP 'NodeAddr=\K\S+')}
    port=$(grep -oP '"listening":"[^"]*:\K\d+' "$scratch/listening")
    connect=(--connect "tcp://$host:$port" --key "$keys/cluster.key")
    say "to watch: $CAIRN status ${connect[*]@Q}"
}

# Runs on each node. The worker keeps its store under TMPDIR.
# shellcheck disable=SC2317 # srun calls it
run_worker() {
    TMPDIR=$(make_scratch) || exit
    export TMPDIR
    trap 'rm -rf "$TMPDIR"' EXIT
    trap : TERM # Slurm signals the worker too; outlive it, to clear up
    "$@" --threads "${OMP_NUM_THREADS:-$SLURM_CPUS_ON_NODE}"
}

start_workers() {
    srun --job-name=cairn-worker --whole --ntasks-per-node=1 --no-kill --kill-on-bad-exit=0 \
        --wait=0 --input=none bash -c "$(declare -f make_scratch run_worker); run_worker \"\$@\"" \
        worker "$CAIRN" worker "${connect[@]}" --cache "$CAIRN_CACHE" &
    workers=$!
}

# Signalling srun itself would have Slurm kill the workers outright, and leave their stores behind.
stop_workers() {
    running "$workers" || return 0
    # When Slurm is ending the job it has signalled them already, and scancel would wait.
    [[ $stop == TERM ]] || timeout 10 scancel --quiet --signal=TERM "$SLURM_JOB_ID" || true
    for _ in {1..50}; do running "$workers" && pause 0.1; done
    end "$workers"
}

save() {
    exec "$CAIRN" copy --quiet --db "$scratch/db" "$shared" >&2
}

# A failed copy leaves the one before it whole, so the task goes on.
watch_task() {
    local due=$((SECONDS + CAIRN_SAVE_SECONDS))
    while [[ -z $stop ]] && running "$client" && running "$coordinator" && running "$workers"; do
        if running "$saver"; then
            due=$((SECONDS + CAIRN_SAVE_SECONDS))
        elif ((SECONDS >= due)); then
            save &
            saver=$!
            due=$((SECONDS + CAIRN_SAVE_SECONDS))
        fi
        pause 0.5
    done
}

stop_task() {
    end "$saver"
    end "$client"
    end "$coordinator"
}

save_last() {
    stop_task
    (save) && return
    say "could not save; the work since the last copy is in $SLURMD_NODENAME:$scratch/db"
    scratch=''
    exit 1
}

clear_up() {
    trap '' TERM USR1
    stop_task
    rm -rf "$keys" ${scratch:+"$scratch"}
    stop_workers
}

requeue() {
    ((${SLURM_RESTART_COUNT:-0} < CAIRN_MAX_REQUEUES)) ||
        { say "out of time after $CAIRN_MAX_REQUEUES requeues; submit it again to resume" && exit 1; }
    say "the time limit is near; requeueing"
    clear_up
    scontrol requeue "$SLURM_JOB_ID" || say "this cluster does not requeue; submit it again to resume"
    exit 143
}

main() {
    if (($# < 2)) || [[ -z ${SLURM_JOB_ID:-} ]]; then
        refuse "usage: sbatch [OPTIONS] cairn.sbatch DATABASE COMMAND..."
    fi
    command -v "$CAIRN" >/dev/null || refuse "cannot find $CAIRN; set CAIRN to the program's path"
    [[ $CAIRN_SAVE_SECONDS$CAIRN_MAX_REQUEUES =~ ^[0-9]+$ ]] ||
        refuse "CAIRN_SAVE_SECONDS and CAIRN_MAX_REQUEUES must be whole numbers"
    shared=$(realpath -m "$1")
    shift
    claim_database
    keys=$shared.keys
    scratch=$(make_scratch)
    trap clear_up EXIT
    trap 'stop=USR1' USR1
    trap 'stop=TERM' TERM

    restore
    make_keys
    start_coordinator
    start_workers
    "$CAIRN" "$@" "${connect[@]}" &
    client=$!
    watch_task

    local status=''
    running "$client" || { wait "$client" && status=0 || status=$?; }
    save_last
    [[ -z $status ]] || exit "$status"
    [[ $stop != USR1 ]] || requeue
    [[ $stop != TERM ]] || exit 143
    say "the coordinator, or every worker, ended early; submit the job again to resume"
    exit 1
}

main "$@"
