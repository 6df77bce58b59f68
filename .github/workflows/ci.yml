name: CI

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/stages.yml

  # These take too long for every change.
  weekly:
    if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
    name: ${{ matrix.name }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: AddressSanitizer, stages: asan, cuda: "13.0" }
          - { name: ThreadSanitizer, stages: tsan, cuda: "13.0" }
          - { name: CUDA 12.0, stages: test_with_skips, cuda: "12.0" }
    uses: ./.github/workflows/stages.yml
    with:
      stages: ${{ matrix.stages }}
      cuda: ${{ matrix.cuda }}
      minutes: 240
