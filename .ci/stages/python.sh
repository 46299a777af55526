# shellcheck shell=bash disable=SC2154
# The stage `python` of .ci/run: each way to install the package, and its tests outside the tree.

# check_installation ENVIRONMENT: the package and the command, with nothing else on the path.
check_installation() {
    (cd "$1" && env -i bin/python -m doctest "$OLDPWD/README.md")
    [[ $(env -i "$1/bin/boardwalk" knight 7 7 10) == 515813 ]]
}

python() {
    has_micromamba || return 0
    local work=$scratch/python
    local tools=$work/tools/bin pip=(-m pip --quiet --disable-pip-version-check --no-cache-dir)
    local offline=(--no-index --no-build-isolation)
    [[ -f build/Makefile ]] || ./bootstrap
    install_packages git python3-venv python3-setuptools python3-wheel
    fetch "$work/tools" python pip setuptools wheel python-build auditwheel patchelf pytest ruff \
        mypy types-setuptools numpy scipy networkx
    fetch "$work/oldest" python=3.10

    echo 'From a git URL, with the setuptools of the system'
    /usr/bin/python3 -m venv --system-site-packages "$work/git"
    CFLAGS=-O0 "$work/git/bin/python" "${pip[@]}" install "${offline[@]}" "git+file://$PWD"
    check_installation "$work/git"

    echo 'A source distribution, a wheel from that, and the wheel repaired'
    "$tools/python" -m build --sdist --no-isolation --outdir "$work" . >"$scratch/log" 2>&1 || {
        cat "$scratch/log"
        return 1
    }
    "$tools/python" "${pip[@]}" wheel "${offline[@]}" --wheel-dir "$work" "$work"/boardwalk-*.tar.gz
    PATH=$tools:$PATH auditwheel repair --wheel-dir "$work/repaired" "$work"/*.whl 2>&1 | tail -n 1

    echo 'That wheel, in a clean environment of the oldest Python'
    "$work/oldest/bin/python" -m venv "$work/clean"
    "$work/clean/bin/python" "${pip[@]}" install --no-index "$work"/repaired/*.whl
    check_installation "$work/clean"
    ldd "$work"/clean/lib/*/site-packages/boardwalk{/_native.so,.scripts/boardwalk} |
        grep -E 'gmp|flint|mpfr' >"$scratch/log"
    if grep -v "=> $work/clean/" "$scratch/log"; then return 1; fi

    echo 'Its tests and its types'
    "$tools/python" "${pip[@]}" install --no-index --root-user-action=ignore "$work"/repaired/*.whl
    (
        cd "$work" || exit
        PATH=$tools:$PATH
        PYTHONDONTWRITEBYTECODE=1 pytest --quiet -p no:cacheprovider "$OLDPWD/tests/python"
        mypy --strict --python-version 3.10 --package boardwalk
        mypy --strict "$OLDPWD/src/python/building.py"
    )
    "$tools/ruff" check --no-cache src/python tests/python
    "$tools/ruff" format --no-cache --check src/python tests/python
}
