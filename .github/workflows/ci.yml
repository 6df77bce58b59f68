name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # No test may skip, and those of the sandbox make namespaces and mounts.
      options: --privileged
    timeout-minutes: 60
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - name: Let users make namespaces
        run: |
          setting=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
          [ ! -e $setting ] || echo 0 >$setting
      - uses: actions/checkout@v4
      # Debian 12's own CUDA Toolkit is too old. .ci/run installs the rest, with apt and micromamba.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-root-path: /opt/micromamba
          environment-name: cuda
          init-shell: none
          create-args: >-
            --channel conda-forge
            cuda-version=13.0 cuda-nvcc cuda-cudart-dev cuda-cccl gxx=12
            libcublas-dev libcufft-dev libcurand-dev libcusolver-dev libcusparse-dev
      - name: Format, test and lint
        env:
          WARPSCHOOL_NVCC: /opt/micromamba/envs/cuda/bin/nvcc
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
