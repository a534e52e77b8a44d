AC_PREREQ([2.71])
AC_INIT([hebbsim], [0.1.0])
AC_CONFIG_SRCDIR([include/hebbsim/rule.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign no-define subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

# In a clone, ./configure is a stand-in, which make must not overwrite.
AS_CASE([$[0]], [*build-aux/configure],
  [AS_VAR_APPEND([AUTOCONF], [" -o build-aux/configure && touch configure"])])

: "${CFLAGS=-g -O3}"
AC_PROG_CC
HEBB_REQUIRE_COMPILER([16], [22])
LT_INIT([disable-static])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_OPENMP
AS_IF([test -z "$OPENMP_CFLAGS"], [HEBB_MISSING([OpenMP], [libomp-22-dev])])
AC_SEARCH_LIBS([dlopen], [dl])
AC_CHECK_LIB([openblas], [openblas_set_num_threads], [:],
  [HEBB_MISSING([OpenBLAS], [libopenblas-dev])])
HEBB_REQUIRE([GSL], [libgsl-dev], [gsl/gsl_rng.h], [gsl], [gsl_rng_alloc], [-lgslcblas -lm])
HEBB_REQUIRE([LAPACKE], [liblapacke-dev], [lapacke.h], [lapacke], [LAPACKE_dgeqrf])
HEBB_REQUIRE([iniparser], [libiniparser-dev], [iniparser/iniparser.h], [iniparser], [iniparser_load])
HEBB_REQUIRE([jansson], [libjansson-dev], [jansson.h], [jansson], [json_loads])
HEBB_REQUIRE([libcsv], [libcsv-dev], [csv.h], [csv], [csv_parse])
HEBB_STOP_IF_MISSING

HEBB_FIND([CUnit/Basic.h], [cunit], [CU_basic_run_tests], [have_cunit=yes], [have_cunit=no])
AM_CONDITIONAL([HAVE_CUNIT], [test $have_cunit = yes])

AC_ARG_WITH([mpi], [AS_HELP_STRING([--without-mpi], [do not build hebbsim-mpi])])
have_mpi=no
AS_IF([test "$with_mpi" != no], [PKG_CHECK_MODULES([MPI], [ompi-c], [have_mpi=yes], [:])])
AS_IF([test "$with_mpi" = yes && test $have_mpi = no], [HEBB_MISSING([Open MPI], [libopenmpi-dev])])
HEBB_STOP_IF_MISSING
AM_CONDITIONAL([HAVE_MPI], [test $have_mpi = yes])

AC_ARG_ENABLE([strict], [AS_HELP_STRING([--enable-strict], [many warnings, all of them errors])])
AM_CONDITIONAL([STRICT], [test "$enable_strict" = yes])

AC_CHECK_PROG([have_gnuplot], [gnuplot], [yes], [no])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT

AS_IF([test $have_gnuplot = no],
  [AC_MSG_NOTICE([figures need gnuplot. On Debian: apt install gnuplot-nox])])
AS_IF([test $have_cunit = no],
  [AC_MSG_NOTICE([make check needs CUnit. On Debian: apt install libcunit1-dev])])
AS_IF([test $have_mpi = no && test "$with_mpi" != no],
  [AC_MSG_NOTICE([hebbsim-mpi needs Open MPI. On Debian: apt install libopenmpi-dev])])
