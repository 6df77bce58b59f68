#!/usr/bin/env bash
# Runs the tests of this folder, or those named, one for each core. A test that cannot run here
# says why and exits with 77. That is a failure too, unless a GPU is the reason.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")"

logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

run_one() {
    local status=0 start=$SECONDS ending=failed
    bash "$1" >"$logs/$1.log" 2>&1 </dev/null || status=$?
    case $status in
        0) ending=passed ;;
        77) ending=skipped ;;
    esac
    if [[ $ending == skipped ]] && ! tail -n 1 "$logs/$1.log" | grep -qE '(has a|needs a|no) GPU'; then
        ending=failed
    fi
    echo "$1: $ending in $((SECONDS - start)) s"
    [[ $ending != skipped ]] || tail -n 1 "$logs/$1.log"
    [[ $ending != failed ]] || tail -n 100 "$logs/$1.log"
    echo $ending >>"$logs/endings"
}

(($# > 0)) || set -- *_test.sh
for test; do
    while (($(jobs -rp | wc -l) >= $(nproc))); do wait -n; done
    run_one "${test##*/}" &
done
wait

count() { grep -cx "$1" "$logs/endings" || true; }
echo "delivery: $(count passed) passed, $(count failed) failed, $(count skipped) skipped"
(($(count passed) + $(count skipped) == $#))
