#!/bin/bash
#SBATCH --time=30
#SBATCH --nodes=1
#SBATCH --ntasks=1
#
# What sweep.sh submits: one step of experiments.cluster.
set -euo pipefail

cd "${SLURM_SUBMIT_DIR:-.}"
export OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

step=$1
shift
if [[ $step == task ]]; then
    set -- --task="$SLURM_ARRAY_TASK_ID" "$@"
fi
exec .venv/bin/python -m experiments.cluster "$step" "$@"
