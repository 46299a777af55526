# shellcheck shell=bash disable=SC2154
# The stage `arm` of .ci/run: cross-builds for aarch64, and runs the NEON kernels under qemu. That
# shows that they count rightly, and nothing of their speed.

# fetch_arm64 ROOT PACKAGE...: unpacks Debian's arm64 packages, and those that they need. apt keeps
# its state apart, so the machine gains no architecture.
fetch_arm64() {
    local state=$1-apt package
    local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status"
        -o "Dir::Cache=$state" -o APT::Architecture=arm64 -o APT::Architectures=arm64
        -o "APT::Sandbox::User=$(id -un)")
    mkdir -p "$state"/{lists,archives}/partial
    touch "$state/status"
    "${apt[@]}" update
    "${apt[@]}" install -y --download-only --no-install-recommends "${@:2}"
    for package in "$state"/archives/*.deb; do dpkg -x "$package" "$1"; done
}

arm() {
    local folder=$scratch/arm root=$scratch/arm-root kernels
    local libraries=$root/usr/lib/aarch64-linux-gnu
    local headers="-isystem $root/usr/include -isystem $root/usr/include/aarch64-linux-gnu"
    local suites=(tests/{base,arith,exact,linear,lattice}/suites tests/arith/transform)
    install_packages gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
    fetch_arm64 "$root" libgmp-dev libflint-dev libflint-arb-dev check
    unpack "$folder"
    configure "$folder" --host=aarch64-linux-gnu --disable-shared CFLAGS=-O0 CPPFLAGS="$headers" \
        LDFLAGS="-L$libraries -Wl,-rpath-link,$libraries" \
        PKG_CONFIG_LIBDIR="$libraries/pkgconfig" PKG_CONFIG_SYSROOT_DIR="$root"

    # Only the vector code is optimised, to save time. The linters do not see its NEON half.
    mapfile -t kernels < <(cd "$folder" && grep -rl --include='*.c' BWI_VECTORIZED src |
        sed -E 's|([^/]*)\.c$|libcore_la-\1.lo|')
    make -C "$folder" "${kernels[@]}" CFLAGS="-O2 $(.ci/lint --warnings)" >/dev/null
    make -C "$folder" tests/base/vector_test.o CFLAGS=-O2 >/dev/null
    make -C "$folder" boardwalk >/dev/null

    local emulate="qemu-aarch64 -L $root"
    mkdir "$folder/emulated"
    printf '#!/bin/sh\nexec %s "$@"\n' "$emulate $folder/boardwalk" >"$folder/emulated/boardwalk"
    chmod +x "$folder/emulated/boardwalk"
    "$folder/emulated/boardwalk" --version | tee "$scratch/log"
    grep -q ' neon kernel$' "$scratch/log"

    BOARDWALK_TEST_SCALE=0.1 summarise "$folder" make -C "$folder" check \
        check_PROGRAMS="${suites[*]}" TESTS="tests/arith/kernels.cases ${suites[*]}" \
        LOG_COMPILER="$emulate" TESTS_ENVIRONMENT="export BUILD=$folder/emulated;"
    if grep '^SKIP:' "$scratch/log"; then return 1; fi
}
