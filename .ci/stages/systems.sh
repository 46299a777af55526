# shellcheck shell=bash disable=SC2154 # .ci/run sets scratch
# Other systems. GMP and FLINT are not to be had for them, so this machine's are borrowed.

# borrow_numbers ROOT: their headers and libraries, away from those of this machine's C library.
borrow_numbers() {
    local packages=(libgmp-dev libmpfr-dev libflint-dev libflint-arb-dev)
    install_packages "${packages[@]}"
    mkdir -p "$1/include" "$1/host" "$1/lib"
    dpkg -L "${packages[@]}" | grep -P '^/usr/include/(flint|(?!flint/).*\.h)$' |
        xargs ln -s -t "$1/include"
    dpkg -L "${packages[@]}" | grep -E '/lib(gmp|mpfr|flint|flint-arb)\.so$' |
        xargs ln -s -t "$1/host"
}

# symbols NM-ARGUMENT...
symbols() {
    nm --dynamic --just-symbols --without-symbol-versions "$@" | sort -u
}

# Built against musl, and run on it in the tests that lean on the system. Its loader takes the
# borrowed libraries, once names.so stands in for glibc and for the C++ that FLINT links.
musl() {
    local folder=$scratch/musl root=$scratch/musl-root name
    local tests=(tests/cli/{batches,output,running}.cases tests/cli/faults.sh tests/text/input.cases
        tests/judge/stress.cases)
    unpack "$folder"
    install_packages musl-tools
    borrow_numbers "$root"
    for name in $(objdump -p "$root"/host/* | awk '$1 == "NEEDED" { print $2 }' | sort -u); do
        ln -s names.so "$root/lib/$name"
    done
    for name in "$root"/host/*; do
        ln -sf "$name" "$root/lib/$(objdump -p "$name" | awk '$1 == "SONAME" { print $2 }')"
    done
    # What neither musl nor glibc-names.c has ends the process if called, but for C++'s setting up.
    symbols --undefined-only "$root"/host/* |
        grep -vxFf <(symbols --defined-only "$root"/host/* /lib/ld-musl-*.so.1) |
        sed -E '/^_(ITM|_gmon)/d; s/.*/__attribute__((weak)) void &(void) { __builtin_trap(); }/
            /ios_base4Init/s/\{.*/{}/' >"$root/traps.c"
    musl-gcc -shared -fPIC -w -fno-builtin .ci/glibc-names.c "$root/traps.c" -o "$root/lib/names.so"
    configure "$folder" CC=musl-gcc CFLAGS=-O0 CPPFLAGS="-isystem $root/include" \
        LDFLAGS="-L$root/host -Wl,-rpath,$root/lib -Wl,--as-needed,--allow-shlib-undefined"
    make -C "$folder" CFLAGS='-O0 -Werror' >/dev/null
    readelf --program-headers "$folder/boardwalk" | grep -o '/ld-musl.*so'
    summarise "$folder" make -C "$folder" check TESTS="${tests[*]}" check_LIBRARIES= \
        check_PROGRAMS='tests/judge/knight tests/judge/pawn'
}

# Compiled and linked for macOS on ARM, against the headers and the list of libSystem's symbols
# that zig carries. The other libraries are stubs that hold only names, so nothing can be run.
macos() {
    has_micromamba || return 0
    local folder=$scratch/macos root=$scratch/macos-root name
    unpack "$folder"
    fetch "$root" zig=0.15
    borrow_numbers "$root/stubs"
    local zig=$root/bin/zig
    local cc="$zig cc -target aarch64-macos" flags='-O0 -g0 -fno-sanitize=undefined'
    local -x ZIG_GLOBAL_CACHE_DIR=$root/cache ZIG_LOCAL_CACHE_DIR=$root/cache
    for name in gmp flint flint-arb iconv; do
        if [[ $name == iconv ]]; then
            printf '%s\n' iconv iconv_open iconv_close iconvctl
        else
            symbols --defined-only "$root/stubs/host/lib$name.so"
        fi | sed 's/.*/char & = 1;/' >"$root/$name.c"
        $cc -shared -w "$root/$name.c" -o "$root/stubs/lib/lib$name.dylib"
    done
    # Told of this machine's linker, libtool would not use its rules for macOS.
    configure "$folder" --host=aarch64-apple-darwin22 --prefix="$folder-prefix" CC="$cc" LD="$cc" \
        AR="$zig ar" RANLIB="$zig ranlib" CFLAGS="$flags" \
        CPPFLAGS="-isystem $root/stubs/include" LDFLAGS="-L$root/stubs/lib" &>"$scratch/log" || {
        cat "$scratch/log"
        return 1
    }
    make -C "$folder" install CFLAGS="$flags -Werror" >/dev/null
    # The first bytes of Mach-O for ARM64.
    for name in bin/boardwalk lib/libboardwalk.dylib; do
        od -An -tx1 -N8 "$folder-prefix/$name" | grep -q 'cf fa ed fe 0c 00 00 01'
        echo "$name is linked for macOS, and was not run"
    done
}
