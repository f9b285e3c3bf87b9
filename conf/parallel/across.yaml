# @package _global_
# One run on each core. Workers are capped by the cores that the process may use.
defaults:
  - override /hydra/launcher: joblib

parallel:
  across: 16
  inside: 1

hydra:
  launcher:
    n_jobs: ${usable:${parallel.across}}
