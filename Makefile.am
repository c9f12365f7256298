# Each folder lists its own files in make/FOLDER.am, by adding to the variables below.

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/daemon -I$(srcdir)/clients \
	-I$(srcdir)/tests -DSYSCONFDIR='"$(sysconfdir)"' -DPKGDATADIR='"$(pkgdatadir)"' \
	-DTHREE_JS='"$(THREE_JS)"' $(JACK_CFLAGS) $(AUBIO_CFLAGS) $(FFTW_CFLAGS) $(LIBLO_CFLAGS) \
	$(FFMPEG_CFLAGS) $(OGG_CFLAGS) $(PNG_CFLAGS) \
	$(SNDFILE_CFLAGS) $(SOXR_CFLAGS) $(QHULL_CFLAGS) $(EBUR128_CFLAGS) \
	$(BINAURAL_CFLAGS) $(SYSTEMD_CFLAGS) $(WEB_CFLAGS) $(AVAHI_CFLAGS) $(CMOCKA_CFLAGS)
# Without contraction, a seed gives the same world with and without fused multiply-add.
AM_CFLAGS = -std=c11 -pthread -ffp-contract=off -fno-math-errno -fno-trapping-math \
	-ftree-vectorize -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(WERROR)
AM_CXXFLAGS = -std=c++17 -pthread -DLINK_PLATFORM_LINUX -Wall -Wextra -Wshadow $(WERROR)
AM_LDFLAGS = -Wl,--as-needed
ARFLAGS = cr

# libcommon is what the C clients share with the daemon; libdaemon is the rest of the daemon.
noinst_LIBRARIES = libcommon.a libdaemon.a
libcommon_a_SOURCES =
libdaemon_a_SOURCES =
common_libs = $(LIBLO_LIBS) -lm
daemon_libs = $(common_libs) $(JACK_LIBS) $(AUBIO_LIBS) $(FFTW_LIBS) $(SNDFILE_LIBS) \
	$(FFMPEG_LIBS) $(OGG_LIBS) $(PNG_LIBS) \
	$(SOXR_LIBS) $(QHULL_LIBS) $(EBUR128_LIBS) $(BINAURAL_LIBS) $(SYSTEMD_LIBS) $(ABLETON_LIBS)

# What a test or benchmark program links, unless it says otherwise.
LDADD = libdaemon.a libcommon.a $(daemon_libs) $(CMOCKA_LIBS)

bin_PROGRAMS =
noinst_PROGRAMS =
noinst_DATA =
cmocka_tests =
test_tools =
bench_programs =
dist_doc_DATA = README.md
man_MANS =
EXTRA_DIST = autogen.sh COPYING tools/plot_set.py
CLEANFILES = $(bench_programs)

include make/run.am
include make/control.am
include make/link.am
include make/jack.am
include make/config.am
include make/engine.am
include make/send.am
include make/files.am
include make/mixer.am
include make/terrain.am
include make/analysis.am
include make/messages.am
include make/net.am
include make/schema.am
include make/base.am
include make/clients.am
include make/web.am
include make/sounds.am
include make/service.am
include make/film.am
include make/docs.am
include make/tests.am
