#!/usr/bin/env bash
# A student clones a handout, and follows its README, when the tool that made it is gone.
# shellcheck source=tests/delivery/scratch.sh
source "$(dirname "$0")/scratch.sh"
need git

cmake --install "$build" --prefix tool >/dev/null
cat >week.toml <<'SETTINGS'
exercises = ["reduce-interleaved"]
hints = false
points = 7
SETTINGS
expect 0 "1 exercise, for 7 points" \
    tool/bin/warpschool handout made --settings week.toml --course tool/share/warpschool
cp tool/share/warpschool/solutions/*/*/reduce_interleaved.cu .
git clone --quiet "file://$scratch/made" "作业 1"
rm -rf tool made
cd "作业 1"

[[ -f docs/learning.md && ! -e docs/grading.md ]] || fail "The manual is not the learners'."

first_command=$(sed -n '/^```sh/{n;p;q}' README.md)
expect 1 "answers/reduce_interleaved.cu" bash -c "$first_command"
! grep -qF "$checkout/" build/current/build.ninja || fail "The handout's build uses the checkout."

cp ../reduce_interleaved.cu answers/
expect 0 '"score": 7' ./warpschool check --all --json
workflow_command=$(sed -n 's/^ *run: //p' .github/workflows/check.yml)
expect 0 "passed" bash -c "$workflow_command"
[[ -s verdict.html ]] || fail "The workflow has no page to keep."
expect 0 "answer" ./warpschool bench
expect 2 "turned off" ./warpschool hint
expect 2 "no tests of its own" ./warpschool test
[[ $(git status --porcelain) == "?? answers/" ]] || fail "Git sees: $(git status --porcelain)"
