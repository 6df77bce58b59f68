# One job of ci.yml: stages of .ci/run, with one version of CUDA.
name: Stages

on:
  workflow_call:
    inputs:
      stages: { type: string, default: "" }
      cuda: { type: string, default: "13.0" }
      minutes: { type: number, default: 60 }

permissions:
  contents: read

jobs:
  run:
    runs-on: ubuntu-latest
    container:
      image: debian:12
      # No test may skip, and those of the sandbox make namespaces and mounts.
      options: --privileged
    timeout-minutes: ${{ inputs.minutes }}
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y bzip2 ca-certificates curl git
      - name: Let users make namespaces
        run: |
          setting=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
          [ ! -e $setting ] || echo 0 >$setting
      # The sanitizers of GCC 12 cannot lay out their memory among more random bits.
      - name: Make room for the sanitizers
        run: echo 28 >/proc/sys/vm/mmap_rnd_bits
      - uses: actions/checkout@v4
      # Debian 12's own CUDA Toolkit is too old. .ci/run installs the rest, with apt and micromamba.
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-root-path: /opt/micromamba
          environment-name: cuda
          init-shell: none
          create-args: >-
            --channel conda-forge
            cuda-version=${{ inputs.cuda }} cuda-nvcc cuda-cudart-dev cuda-cccl gxx=12
            libcublas-dev libcufft-dev libcurand-dev libcusolver-dev libcusparse-dev nccl
      - name: Run the stages
        env:
          WARPSCHOOL_NVCC: /opt/micromamba/envs/cuda/bin/nvcc
          STAGES: ${{ inputs.stages }}
        run: |
          git config --global --add safe.directory "$PWD"
          echo "$STAGES" | xargs .ci/run
