AC_PREREQ([2.69])
AC_INIT([terrasong], [0.2.0])
AC_CONFIG_SRCDIR([daemon/main.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
dnl Only Ableton Link needs C++. It does little work, and the usual -g -O2 would slow the build.
: "${CXXFLAGS=-O1}"
AC_PROG_CXX
AM_PROG_AR
AC_PROG_RANLIB
AC_PROG_SED
m4_ifndef([PKG_PROG_PKG_CONFIG],
  [m4_fatal([pkg-config is missing. Install the package pkg-config and run ./autogen.sh again.])])
PKG_PROG_PKG_CONFIG

dnl TERRASONG_NEED(VARIABLE, MODULE, DEBIAN PACKAGE, FEDORA PACKAGE)
AC_DEFUN([TERRASONG_NEED], [PKG_CHECK_MODULES([$1], [$2], [],
  [missing="$missing
  $2: install $3 (Debian, Ubuntu) or $4 (Fedora)"])])

dnl TERRASONG_WANT(VARIABLE, OPTION, MODULES, DEBIAN PACKAGES, PURPOSE)
AC_DEFUN([TERRASONG_WANT], [
  AC_ARG_WITH([$2], [AS_HELP_STRING([--without-$2], [leave out $5])], [], [with_$2=check])
  AS_IF([test "$with_$2" != no], [PKG_CHECK_MODULES([$1], [$3], [with_$2=yes], [
    AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 needs $3: install $4])])
    AC_MSG_WARN([leaving out $5: install $4 to have it])
    with_$2=no])])
  AS_IF([test "$with_$2" = yes], [AC_DEFINE([HAVE_$1], [1], [Built with $5.])])
  AM_CONDITIONAL([HAVE_$1], [test "$with_$2" = yes])])

TERRASONG_NEED([JACK], [jack], [libjack-jackd2-dev], [jack-audio-connection-kit-devel])
TERRASONG_NEED([AUBIO], [aubio], [libaubio-dev], [aubio-devel])
TERRASONG_NEED([FFTW], [fftw3f], [libfftw3-dev], [fftw-devel])
TERRASONG_NEED([LIBLO], [liblo], [liblo-dev], [liblo-devel])
TERRASONG_NEED([SNDFILE], [sndfile], [libsndfile1-dev], [libsndfile-devel])
TERRASONG_NEED([FFMPEG], [libavformat libavcodec libavutil],
  [libavformat-dev libavcodec-dev libavutil-dev], [ffmpeg-free-devel])
TERRASONG_NEED([OGG], [ogg], [libogg-dev], [libogg-devel])
TERRASONG_NEED([PNG], [libpng], [libpng-dev], [libpng-devel])
TERRASONG_NEED([SOXR], [soxr], [libsoxr-dev], [soxr-devel])
TERRASONG_NEED([QHULL], [qhull_r], [libqhull-dev], [qhull-devel])
TERRASONG_NEED([EBUR128], [libebur128], [libebur128-dev], [libebur128-devel])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([these libraries are missing:$missing])])

dnl Programs of ours make the sounds and the man pages, so a cross build has to run what it builds.
AC_ARG_VAR([EMULATOR], [the command that runs a cross-compiled program, such as qemu-aarch64])
AS_IF([test "$cross_compiling" = yes], [
  AC_CHECK_PROGS([EMULATOR], [qemu-${host_alias%%-*}])
  libs_before=$LIBS
  LIBS="$SNDFILE_LIBS $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([const char *sf_version_string(void);], [sf_version_string();])], [
    AS_IF([$EMULATOR ./conftest$EXEEXT 2>&AS_MESSAGE_LOG_FD], [],
      [AC_MSG_ERROR([a cross build runs programs that it has built, and one for $host_alias did not run.
Install qemu-user, or give a command as in EMULATOR='qemu-aarch64 -L SYSROOT'.])])],
    [AC_MSG_ERROR([the libraries that pkg-config found are not for $host_alias.
Install that processor's packages (on Debian, as in pkgconf:arm64 and libsndfile1-dev:arm64),
or name a sysroot, as tests/arm/run does.])])
  LIBS=$libs_before])

TERRASONG_WANT([BINAURAL], [binaural], [libmysofa], [libmysofa-dev], [binaural output])
TERRASONG_WANT([SYSTEMD], [systemd], [libsystemd], [libsystemd-dev], [systemd notification])
TERRASONG_WANT([WEB], [web], [libwebsockets jansson], [libwebsockets-dev libjansson-dev],
  [the web bridge])
TERRASONG_WANT([AVAHI], [avahi], [avahi-client], [libavahi-client-dev], [discovery by Avahi])
TERRASONG_WANT([CMOCKA], [cmocka], [cmocka], [libcmocka-dev], [the unit tests])

dnl Link is headers alone, with no pkg-config file. Compiling them here would take seconds.
AC_ARG_WITH([link], [AS_HELP_STRING([--without-link], [leave out Ableton Link])], [],
  [with_link=check])
AS_IF([test "$with_link" != no], [
  AC_MSG_CHECKING([for Ableton Link])
  AC_LANG_PUSH([C++])
  AC_COMPILE_IFELSE([AC_LANG_SOURCE([[
#if !__has_include(<ableton/Link.hpp>) || !__has_include(<asio.hpp>)
#error
#endif]])], [with_link=yes; AC_MSG_RESULT([yes])], [
    AC_MSG_RESULT([no])
    AS_IF([test "$with_link" = yes], [AC_MSG_ERROR([--with-link needs g++ and ableton-link-dev])])
    AC_MSG_WARN([leaving out Ableton Link: install g++ and ableton-link-dev to have it])
    with_link=no])
  AC_LANG_POP([C++])])
AS_IF([test "$with_link" = yes], [
  AC_DEFINE([HAVE_LINK], [1], [Built with Ableton Link.])
  AC_SUBST([ABLETON_LIBS], ['-lstdc++ -latomic'])])
AM_CONDITIONAL([HAVE_LINK], [test "$with_link" = yes])

AC_ARG_WITH([three],
  [AS_HELP_STRING([--with-three=FILE], [the three.js that the viewer is served])],
  [THREE_JS=$withval], [THREE_JS=/usr/share/javascript/three/three.min.js])
AS_IF([test "$with_web" = yes && test ! -f "$THREE_JS"],
  [AC_MSG_WARN([the viewer needs $THREE_JS: install libjs-three, or give --with-three=FILE])])
AC_SUBST([THREE_JS])

AC_ARG_WITH([sofa],
  [AS_HELP_STRING([--with-sofa=FILE], [the default head-related filters for binaural output])],
  [SOFA_FILE=$withval], [SOFA_FILE=/usr/share/libmysofa/default.sofa])
AC_DEFINE_UNQUOTED([DEFAULT_SOFA_FILE], ["$SOFA_FILE"], [The default head-related filters.])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR], [-Werror])])

dnl The system's Python comes first, because the system's packages install into it.
AC_ARG_VAR([PYTHON], [the Python that runs terrasong-film, the tests and the benchmarks])
AC_PATH_PROG([PYTHON], [python3], [python3], [/usr/bin$PATH_SEPARATOR$PATH])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
