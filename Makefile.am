ACLOCAL_AMFLAGS = -I m4

# The compiler refuses a call beyond POSIX.1-2008, except in src/os, whose files ask for more.
# macOS would hide parts of that standard too, such as mkdtemp.
POSIX_ONLY = -D_XOPEN_SOURCE=700 -D_DARWIN_C_SOURCE

# Our flags stay out of the user's CFLAGS. The transforms' error bounds count on no fused
# operation that they did not ask for. A FLINT function whose header differs between releases would,
# undeclared, have its result cut to an int.
AM_CPPFLAGS = $(POSIX_ONLY) -I$(top_srcdir)/src -I$(top_srcdir)
AM_CFLAGS = -std=c11 -pthread -fvisibility=hidden -ffp-contract=off -Wall -Wextra \
    -Werror=implicit-function-declaration $(ALIASING_FLAGS) $(REFUSE_INEXACT_FLAGS)
AM_LDFLAGS = -pthread

# src/base/platform.h says why these give wrong counts. It sees only those that set a macro.
INEXACT_FLAGS = -Ofast -ffast-math -ffinite-math-only -funsafe-math-optimizations \
    -fassociative-math -freciprocal-math -fno-signed-zeros -fno-honor-infinities -fno-honor-nans \
    -fapprox-func -ffp-model=fast -ffp-model=aggressive -ffp-contract=fast% -ffp-contract=on \
    -fsingle-precision-constant
REFUSE_INEXACT_FLAGS = $(foreach flag,$(filter $(INEXACT_FLAGS),$(CC) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS)), \
    $(error boardwalk would count wrongly if built with $(flag); leave that flag out))

include_HEADERS = src/boardwalk.h
pkgconfig_DATA = boardwalk.pc
EXTRA_DIST = NEWS README.md bootstrap
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)

# Compiled once, for both libraries, the program and the tests.
noinst_LTLIBRARIES = libcore.la
libcore_la_LIBTOOLFLAGS = --tag=disable-static
libcore_la_SOURCES =

lib_LTLIBRARIES = libboardwalk.la
libboardwalk_la_SOURCES =
libboardwalk_la_LIBADD = libcore.la
libboardwalk_la_LDFLAGS = $(AM_LDFLAGS) -version-info 4:1:4 -no-undefined

bin_PROGRAMS = boardwalk
boardwalk_SOURCES =
boardwalk_LDADD = libcore.la

include src/os/local.am
include src/base/local.am
include src/arith/local.am
include src/linear/local.am
include src/recurrence/local.am
include src/lattice/local.am
include src/board/local.am
include src/paths/local.am
include src/plan/local.am
include src/api/local.am
include src/text/local.am
include src/app/local.am
include src/python/local.am
include problems/local.am

include tests/local.am
include bench/local.am
include docs/local.am
