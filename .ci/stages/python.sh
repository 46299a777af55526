# shellcheck shell=bash
# The stage `python` of .ci/run.
