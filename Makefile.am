# One Makefile for the whole tree. Each folder's part.am adds its own sources.

AM_CPPFLAGS = -D_GNU_SOURCE -include config.h -I$(srcdir)/src -DSOURCE_ROOT='"$(srcdir)"' \
	$(BASE_CFLAGS) $(IMAGE_CFLAGS) $(JSON_CFLAGS) $(SODIUM_CFLAGS) $(DAEMON_CFLAGS) \
	$(CURL_CFLAGS) $(SYSTEMD_CFLAGS) $(CHECK_CFLAGS)

# Contraction would fuse a*b+c on some processors only, and results must be the same on all.
AM_CFLAGS = -std=gnu17 -pthread -ffp-contract=off -fno-math-errno \
	-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla $(WERROR)
ARFLAGS = cr

bin_PROGRAMS =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = README.md pytest.ini docs schema scripts tests/bench tests/system tests/unit/test_programs.py \
	tests/release .ci .clang-format .clang-tidy .flake8 .gitignore
noinst_LIBRARIES = libbase.a libdataset.a libcore.a libserver.a

libbase_a_SOURCES =
libdataset_a_SOURCES =
libcore_a_SOURCES =
libserver_a_SOURCES =

# Hot loops, compiled once for each instruction set; src/base/simd.h explains.
simd_sources =
simd_cflags = $(AM_CFLAGS) -Wno-psabi
simd_libraries = libsimd-baseline.a
libsimd_baseline_a_SOURCES = $(simd_sources)
libsimd_baseline_a_CFLAGS = $(simd_cflags)
if X86_64
simd_libraries += libsimd-avx2.a libsimd-avx512.a
libsimd_avx2_a_SOURCES = $(simd_sources)
libsimd_avx2_a_CFLAGS = $(simd_cflags) -DSIMD_SET=avx2 -DSIMD_BYTES=32 -mavx2
libsimd_avx512_a_SOURCES = $(simd_sources)
libsimd_avx512_a_CFLAGS = $(simd_cflags) -DSIMD_SET=avx512 -DSIMD_BYTES=64 \
	-mavx512f -mavx512bw -mavx512dq -mavx512vl
endif
noinst_LIBRARIES += $(simd_libraries)

# A program links with the layers that it uses, then $(base_link).
base_link = libbase.a $(BASE_LIBS) -lm
dataset_link = libdataset.a -lcsv $(JSON_LIBS)
core_link = libcore.a $(simd_libraries) $(IMAGE_LIBS) -lsvm -lvl
server_link = libserver.a $(core_link) $(DAEMON_LIBS) $(JSON_LIBS) $(SODIUM_LIBS) $(SYSTEMD_LIBS)
unit_link = libunit.a $(CHECK_LIBS)

check_LIBRARIES = libunit.a
libunit_a_SOURCES = tests/unit/unit.c tests/unit/unit.h
TESTS = $(check_PROGRAMS)

include src/base/part.am
include src/dataset/part.am
include src/image/part.am
include src/feature/part.am
include src/learn/part.am
include src/store/part.am
include src/service/part.am
include src/http/part.am
include src/daemon/part.am
include src/eval/part.am
include clients/cli/part.am
include clients/dashboard/part.am
include clients/part.am
include systemd/part.am
include debian/part.am
include tests/part.am
include tests/fuzz/part.am

# From a git checkout, refuse to make a tarball that lacks a tracked file.
dist-hook:
	find "$(distdir)" -name __pycache__ -prune -exec rm -rf {} +
	test ! -e $(srcdir)/.git || git -C $(srcdir) ls-files | { \
		status=0; \
		while read -r file; do \
			test -e "$(distdir)/$$file" || { echo "No part.am lists $$file" >&2; status=1; }; \
		done; \
		exit $$status; }
