dnl Each search probes by linking, and adds what it finds to LIBS.

AC_DEFUN([BW_FIND_GMP], [
  AC_CHECK_HEADER([gmp.h], [], [AC_MSG_ERROR([gmp.h is missing: install GMP (libgmp-dev)])])
  AC_SEARCH_LIBS([__gmpz_init], [gmp], [], [AC_MSG_ERROR([cannot link GMP (libgmp-dev)])])
])

dnl iconv_open may be a macro, so the probe needs its header.
AC_DEFUN([BW_FIND_ICONV], [
  BW_FIRST_THAT_LINKS([iconv], ["" -liconv],
    [AC_LANG_PROGRAM([[#include <iconv.h>]], [[return iconv_open("UTF-8", "GBK") == 0;]])],
    [iconv is missing])
])

dnl FLINT 3 holds Arb. FLINT 2.9 has it apart, as flint-arb on Debian and arb elsewhere.
AC_DEFUN([BW_FIND_FLINT], [
  AC_COMPUTE_INT([bw_flint], [__FLINT_RELEASE], [[
#include <gmp.h>
#include <flint/flint.h>
    ]], [AC_MSG_ERROR([flint/flint.h is missing or unusable: install FLINT (libflint-dev)])])
  bw_flint_name="FLINT $((bw_flint / 10000)).$((bw_flint / 100 % 100)).$((bw_flint % 100))"
  AS_IF([test "$bw_flint" -lt 20900],
    [AC_MSG_ERROR([$bw_flint_name is too old: boardwalk needs FLINT 2.9 or later])])
  BW_FIRST_THAT_LINKS([$bw_flint_name with Arb], [-lflint "-lflint-arb -lflint" "-larb -lflint"],
    [AC_LANG_PROGRAM([[
#include <gmp.h>
#include <flint/flint.h>
#if __FLINT_RELEASE >= 30000
#include <flint/arb.h>
#else
#include <arb.h>
#endif
      ]], [[arb_t x; arb_init(x); arb_const_pi(x, 64); flint_cleanup();]])],
    [install FLINT 3 (libflint-dev), or FLINT 2.9 and Arb (libflint-dev, libflint-arb-dev)])
])

dnl Tables are written as uint64_t and read as GMP's words, which are unsigned long. On macOS those
dnl are two types, and an optimiser may assume that a write of one leaves the other alone.
AC_DEFUN([BW_LET_WORDS_ALIAS], [
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#include <stdint.h>
extern uint64_t word;
extern unsigned long word;
    ]])], [], [AC_SUBST([ALIASING_FLAGS], [-fno-strict-aliasing])])
])

dnl A program that uses boardwalk.pc must find the GMP and the FLINT that configure was pointed to,
dnl and not the system's.
AC_DEFUN([BW_KEEP_SEARCH_PATHS], [
  bw_option=
  for bw_word in $CPPFLAGS $LDFLAGS; do
    bw_flag=$bw_option$bw_word
    bw_option=
    AS_CASE([$bw_flag],
      [-I | -isystem | -L], [bw_option=$bw_flag],
      [-I/* | -isystem/*], [HEADER_PATHS="$HEADER_PATHS -I/${bw_flag@%:@*/}"],
      [-L/* | -Wl,-rpath,/* | -Wl,-rpath=/*], [LIBRARY_PATHS="$LIBRARY_PATHS $bw_flag"])
  done
  AC_SUBST([HEADER_PATHS])
  AC_SUBST([LIBRARY_PATHS])
])

dnl BW_FIRST_THAT_LINKS(NAME, CANDIDATES, PROGRAM, ERROR)
AC_DEFUN([BW_FIRST_THAT_LINKS], [
  AC_MSG_CHECKING([for $1])
  bw_libs_before=$LIBS
  bw_linked=no
  for bw_candidate in $2; do
    LIBS="$bw_candidate $bw_libs_before"
    AC_LINK_IFELSE([$3], [bw_linked=yes; break])
  done
  AC_MSG_RESULT([$bw_linked $bw_candidate])
  AS_IF([test "$bw_linked" = no], [AC_MSG_ERROR([$4])])
])
