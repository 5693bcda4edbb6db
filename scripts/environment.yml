# The pinned peers and tools that scripts/run installs.
channels:
  - conda-forge
dependencies:
  - python=3.13
  - numpy=2.5.4
  - pytorch-cpu=2.14.1
  - monai=1.5.2
  - ml_dtypes=0.5.4
  - matplotlib-base=3.11.2
  - mypy=1.20.0
  - ruff=0.16.9
  - goreleaser=2.11.2
  - time=1.9 # GNU time, for peak memory
