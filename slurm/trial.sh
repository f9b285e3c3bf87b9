#!/bin/bash
# Try sweep.sh on a real SLURM of one node, which lives in a scratch folder and has no network.
# The budget is tiny unless the arguments say budget=full, and results/ is left as it is.
# On Debian: apt-get install --no-install-recommends slurmctld slurmd slurm-client munge iproute2
set -euo pipefail

fail() {
    echo "trial.sh: $1" >&2
    exit 2
}
[[ $EUID == 0 ]] || fail "SLURM's daemons need root"
for tool in unshare ip mungekey munged slurmctld slurmd sbatch; do
    command -v "$tool" >/dev/null || fail "$tool is missing; the top of this file says how to get it"
done

# SLURM listens on every address, so it gets a host name and a network of its own: loopback alone.
if [[ ${1:-} != --isolated ]]; then
    exec unshare --net --uts "$0" --isolated "$@"
fi
shift
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo # with 127.0.0.1 alone, glibc resolves no IPv4 name for SLURM

cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
chmod 755 "$scratch" # munged checks that clients can reach its socket
mkdir "$scratch/state" "$scratch/spool"
export SLURM_CONF=$scratch/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=$(env -u OMP_NUM_THREADS nproc)
# The default partition runs nothing, so the trial ends only if sweep.sh passes on its own.
PartitionName=closed Nodes=localhost Default=YES State=INACTIVE
PartitionName=open Nodes=localhost
EOF

daemons=()
start() {
    "$@" >"$scratch/$1.log" 2>&1 &
    daemons+=($!)
}
stop() {
    timeout 10 scancel --partition=open 2>/dev/null || true
    kill "${daemons[@]}" 2>/dev/null || true
    wait
}
trap stop EXIT
within() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@"; do
        ((SECONDS < deadline)) || fail "gave up waiting for '$*'; the logs are in $scratch"
        sleep 1
    done
}
node_is_idle() { [[ $(sinfo --noheader --partition=open --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }

mungekey --create --keyfile="$scratch/munge.key"
start munged --foreground --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
    --pid-file="$scratch/munged.pid" --seed-file="$scratch/munged.seed"
within 10 test -S "$scratch/munge.sock"
start slurmctld -D
start slurmd -D
within 60 node_is_idle

sbatch --partition=open --account=trial --output="$scratch/sweep.out" slurm/sweep.sh \
    budget=tiny "runs=$scratch/runs" "results=$scratch/results" "$@"
within 3600 queue_is_empty

cat "$scratch/sweep.out"
jobs=$(squeue --noheader --states=all --array --format='%j %P %a %T')
sort <<<"$jobs" | uniq -c
grep -qv ' open trial COMPLETED$' <<<"$jobs" && fail "a job did not complete; see runs/logs/"
[[ -s $scratch/results/README.md ]] || fail "nothing was drawn; see runs/logs/"
echo "The trial passed. Its results are in $scratch/results"
