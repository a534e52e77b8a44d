dnl HEBB_MISSING(WHAT, DEBIAN-PACKAGE)
dnl Notes something that the build lacks. HEBB_STOP_IF_MISSING names them all at once.
AC_DEFUN([HEBB_MISSING],
  [AS_VAR_APPEND([hebb_missing], ["${hebb_missing:+, }$1"])
   AS_VAR_APPEND([hebb_packages], [" $2"])])

AC_DEFUN([HEBB_STOP_IF_MISSING],
  [AS_IF([test -n "$hebb_missing"],
     [AC_MSG_ERROR([cannot find $hebb_missing. On Debian: apt install$hebb_packages])])])

dnl HEBB_FIND(HEADER, LIBRARY, FUNCTION, IF-FOUND, IF-NOT-FOUND, [OTHER-LIBRARIES])
AC_DEFUN([HEBB_FIND],
  [hebb_found=no
   AC_CHECK_HEADER([$1], [AC_CHECK_LIB([$2], [$3], [hebb_found=yes], [], [$6])])
   AS_IF([test $hebb_found = yes], [$4], [$5])])

dnl HEBB_REQUIRE(WHAT, DEBIAN-PACKAGE, HEADER, LIBRARY, FUNCTION, [OTHER-LIBRARIES])
AC_DEFUN([HEBB_REQUIRE], [HEBB_FIND([$3], [$4], [$5], [], [HEBB_MISSING([$1], [$2])], [$6])])

dnl HEBB_REQUIRE_COMPILER(LEAST-GCC, LEAST-CLANG)
AC_DEFUN([HEBB_REQUIRE_COMPILER],
  [AC_PREPROC_IFELSE([AC_LANG_SOURCE([[
#if __GNUC__ < $1 && __clang_major__ < $2
#error too old
#endif
]])], [],
     [AC_MSG_ERROR([$CC is not GCC $1, Clang $2 or later. Name one, as in ./configure CC=gcc-$1])])])
