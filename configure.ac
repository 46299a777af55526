AC_PREREQ([2.69])
AC_INIT([boardwalk], [1.7.0])
AC_CONFIG_SRCDIR([src/boardwalk.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
: "${AR_FLAGS=cr}" "${ARFLAGS=cr}"
AC_SUBST([ARFLAGS])
AM_PROG_AR
AC_SYS_LARGEFILE
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_CHECK_TYPE([unsigned __int128], [],
  [AC_MSG_ERROR([boardwalk needs a 64-bit machine, and a compiler with __int128])])
BW_LET_WORDS_ALIAS
AC_SEARCH_LIBS([log2], [m])
AC_SEARCH_LIBS([pthread_create], [pthread], [], [AC_MSG_ERROR([POSIX threads are missing])])
BW_FIND_ICONV
BW_FIND_GMP
BW_FIND_FLINT
BW_KEEP_SEARCH_PATHS

PKG_CHECK_MODULES([CHECK], [check >= 0.12], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AM_CONDITIONAL([CROSS_COMPILING], [test "$cross_compiling" = yes])

AC_CONFIG_FILES([Makefile boardwalk.pc:src/boardwalk.pc.in])
AC_OUTPUT
