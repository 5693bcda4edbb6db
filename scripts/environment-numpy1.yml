# A NumPy with known faults in np.pad, for the built-in suite to find.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=1.26.4
