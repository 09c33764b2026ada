AC_INIT([Topos], [0.1.0], [], [topos])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_SRCDIR([src/base/error.h])
AM_INIT_AUTOMAKE([1.16 foreign subdir-objects tar-ustar -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
AC_CANONICAL_HOST
AM_CONDITIONAL([X86_64], [test "$host_cpu" = x86_64])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin:$PATH])

PKG_CHECK_MODULES([BASE], [libutf8proc])
PKG_CHECK_MODULES([IMAGE], [libturbojpeg libexif libdeflate])
PKG_CHECK_MODULES([JSON], [jansson])
PKG_CHECK_MODULES([SODIUM], [libsodium])
PKG_CHECK_MODULES([DAEMON], [libmicrohttpd sqlite3 inih])
PKG_CHECK_MODULES([CURL], [libcurl])
PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([make check needs the Check library])])

AC_CHECK_HEADERS([libsvm/svm.h vl/sift.h csv.h stb/stb_image.h], [],
    [AC_MSG_ERROR([$ac_header is missing; scripts/packages lists what to install])])

AC_ARG_WITH([systemd],
    [AS_HELP_STRING([--without-systemd], [leave out readiness and socket activation])])
AS_IF([test "$with_systemd" != no],
    [PKG_CHECK_MODULES([SYSTEMD], [libsystemd],
        [AC_DEFINE([HAVE_SYSTEMD], [1], [libsystemd is linked.])],
        [AS_IF([test "$with_systemd" = yes], [AC_MSG_ERROR([libsystemd is missing])])])])
AM_CONDITIONAL([SYSTEMD], [test -n "$SYSTEMD_LIBS"])

AC_ARG_WITH([chartjs],
    [AS_HELP_STRING([--with-chartjs=FILE], [where Chart.js 3 is found at run time])],
    [], [with_chartjs=/usr/share/javascript/chart.js/chart.min.js])
AC_DEFINE_UNQUOTED([CHARTJS_PATH], ["$with_chartjs"], [Where Chart.js is found at run time.])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
