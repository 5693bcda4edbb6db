# Further peers, which cannot be installed together with those of environment.yml.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - numpy=2.5.4
  - onnx=1.21.0
  - onnxruntime=1.24.2=*cpu
  - jax=0.10.2
  - jaxlib=0.10.2=cpu*
  - py-opencv=4.13.0
  - scikit-image=0.26.0
  - dask-core=2026.8.0
