<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="Lab 1">
<testsuite name="1" tests="9" failures="0" errors="0" skipped="0">
  <testcase classname="1.twice" name="compiles"></testcase>
  <testcase classname="1.twice" name="signature"></testcase>
  <testcase classname="1.twice" name="scales-every-element"></testcase>
  <testcase classname="1.twice" name="scales-a-long-array"></testcase>
  <testcase classname="1.twice" name="runs-on-device"></testcase>
  <testcase classname="1.twice" name="parallel"></testcase>
  <testcase classname="1.twice" name="no-faults"></testcase>
  <testcase classname="1.twice" name="writes-only-outputs"></testcase>
  <testcase classname="1.twice" name="is-coalesced"></testcase>
</testsuite>
<testsuite name="2" tests="9" failures="1" errors="0" skipped="0">
  <testcase classname="2.twice" name="compiles"></testcase>
  <testcase classname="2.twice" name="signature"></testcase>
  <testcase classname="2.twice" name="scales-every-element"></testcase>
  <testcase classname="2.twice" name="scales-a-long-array"></testcase>
  <testcase classname="2.twice" name="runs-on-device"></testcase>
  <testcase classname="2.twice" name="parallel"></testcase>
  <testcase classname="2.twice" name="no-faults"></testcase>
  <testcase classname="2.twice" name="writes-only-outputs"></testcase>
  <testcase classname="2.twice" name="is-coalesced"><failure message="scale with factor = 2.5393355, n = 16384: Bytes moved per byte used, in global loads and stores: 8, and the target is at most 1.25.">scale with factor = 2.5393355, n = 16384: Bytes moved per byte used, in global loads and stores: 8, and the target is at most 1.25.
The worst line is twice.cu:3, with 8.
To repeat these inputs: --seed 204165796</failure></testcase>
</testsuite>
<testsuite name="3" tests="1" failures="1" errors="0" skipped="0">
  <testcase classname="3.twice" name="handed-in"><failure message="There is no twice.cu, only essay.pdf.">There is no twice.cu, only essay.pdf.</failure></testcase>
</testsuite>
<testsuite name="4" tests="1" failures="1" errors="0" skipped="0">
  <testcase classname="4.twice" name="handed-in"><failure message="Nothing was handed in.">Nothing was handed in.</failure></testcase>
</testsuite>
</testsuites>
