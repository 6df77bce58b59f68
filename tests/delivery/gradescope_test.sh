#!/usr/bin/env bash
# Runs an autograder as Gradescope documents it: in /autograder, with no checkout, no namespaces
# and 768 MB. With WARPSCHOOL_TEST_BARE=1, the machine's CMake, CUDA and conda are out of sight as
# well, so setup.sh must bring its own. That takes minutes.
# shellcheck source=tests/delivery/scratch.sh
source "$(dirname "$0")/scratch.sh"
need unzip
need python3

cat >week.toml <<'SETTINGS'
exercises = ["vector-add"]
points = 7
SETTINGS
expect 0 "768 MB will do" \
    "$build/bin/warpschool" gradescope autograder.zip --settings week.toml --course "$checkout"
! unzip -Z1 autograder.zip | grep -E '^course/(solutions|tests/.*/(right|wrong))/' ||
    fail "The zip holds answers."
cp "$checkout"/solutions/*/*/vector_add.cu right.cu
cp "$checkout"/chapters/*/*/vector_add.cu starter.cu
mkdir -p autograder/{submission,results}
unzip -q autograder.zip -d autograder/source
cp autograder/source/run_autograder autograder/
echo '{"created_at": "2026-01-01T12:00:00Z", "users": []}' >autograder/submission_metadata.json

container=(bwrap --unshare-user --disable-userns --die-with-parent)
"${container[@]}" --dev-bind / / true || skip "bubblewrap cannot stand in for a container here"
for entry in /*; do container+=(--dev-bind "$entry" "$entry"); done
container+=(--tmpfs "$checkout" --tmpfs "$build" --bind "$scratch/autograder" /autograder)
# CI keeps the compiler's cache inside the checkout.
[[ ! -d ${CCACHE_DIR:-} ]] || container+=(--bind "$CCACHE_DIR" "$CCACHE_DIR")
container+=(--chdir /autograder --setenv CCACHE_BASEDIR /autograder)
if [[ -n ${WARPSCHOOL_TEST_BARE:-} ]]; then
    container+=(--tmpfs /usr/local --ro-bind /bin/false /usr/bin/cmake --setenv PATH /usr/bin:/bin)
    container+=(--unsetenv CMAKE_CXX_COMPILER_LAUNCHER --unsetenv WARPSCHOOL_INSTALL)
    # apt must not change the real machine.
    container+=(--ro-bind /bin/false /usr/bin/apt-get)
fi

contained() {
    python3 "$checkout/tests/delivery/within_memory.py" 768 "${container[@]}" "$@" | tee -a output
}

# autograde EXPRESSION: grades what is in submission/, and tests the results in Python.
autograde() {
    expect 0 "landlock" contained ./run_autograder
    python3 -c "import json, sys
results = json.load(open('autograder/results/results.json'))
test, = results['tests']
sys.exit(0 if $1 else json.dumps(results))" || fail "The results should have: $1"
    rm -r autograder/submission/*
}

expect 0 "ready" contained bash source/setup.sh

mkdir autograder/submission/作业
iconv -t UTF-16 right.cu >"autograder/submission/作业/Vector_Add (1).cu"
autograde "results['score'] == 7 and test['status'] == 'passed' and 'UTF-16' in results['output']"

cp starter.cu autograder/submission/vector_add.cu
autograde "results['score'] == 0 and test['max_score'] == 7 and 'adds-vectors' in test['output']"

echo '#include "/autograder/source/assignment.toml"' >autograder/submission/vector_add.cu
autograde "'Permission denied' in test['output'] and test['output_format'] == 'text'"

touch autograder/submission/essay.pdf
autograde "results['score'] == 0 and test['extra_data']['status'] == 'held'"

# A failure of ours leaves no results, not even the last ones.
cp right.cu autograder/submission/vector_add.cu
rm autograder/source/course/build/current/lib/warpschool/warpschool-child
expect 3 "no score" contained ./run_autograder
[[ ! -e autograder/results/results.json ]] || fail "A grader error has become a score."
grep "^peak memory" output
