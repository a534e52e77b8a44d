# Besides the usual targets:
#   make check [ONLY='SUITE TEST...']          the tests, or some of them
#   make lint                                  layout, static analysis, scripts, the man page
#   make fuzz [READERS=NAME] [FUZZ_TIME=600]   fuzzes the file readers; needs clang-22
#   make bench [BENCH='ARGUMENTS']             races hebbsim against NumPy and Numba
#   make rules-page                            writes docs/rules.md from the rules' tables

include sources.am

ACLOCAL_AMFLAGS = -I m4
AM_LIBTOOLFLAGS = --quiet
ARFLAGS = cr

folders = -DPLUGIN_DIR='"$(plugindir)"' -DINCLUDE_DIR='"$(includedir)"' \
	-DBUILD_DIR='"$(abs_builddir)"' -DSOURCE_DIR='"$(abs_srcdir)"' \
	-DBUILD_PLUGIN_DIR='"$(abs_builddir)/plugins"' -DBUILD_INCLUDE_DIR='"$(abs_srcdir)/include"'
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)/src $(folders)

# Without contraction, every processor rounds alike. src/cli/compile.c gives users' rules the same.
language = -std=gnu23 -ffp-contract=off -fno-math-errno -fno-trapping-math
warnings = -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes -Wmissing-prototypes \
	-Wvla -Wformat=2
AM_CFLAGS = $(language) $(OPENMP_CFLAGS) -fno-semantic-interposition
if STRICT
AM_CFLAGS += $(warnings) -Werror
endif

# GSL brings a far slower cblas_dgemm of its own, so OpenBLAS has to be a direct dependency.
# This is one word because libtool reorders words.
AM_LDFLAGS = -Wl,--push-state,--no-as-needed,-lopenblas,--pop-state

# The engine. Programs link it statically, so they need no wrapper script and no ldconfig.
noinst_LTLIBRARIES = libcore.la
libcore_la_SOURCES = $(core_sources)

lib_LTLIBRARIES = libhebbsim.la
libhebbsim_la_SOURCES =
libhebbsim_la_LIBADD = libcore.la -lgsl -lm
libhebbsim_la_LDFLAGS = $(AM_LDFLAGS) -version-info 0:0:0 -export-symbols-regex '^hebb_'
pkginclude_HEADERS = include/hebbsim/hebbsim.h include/hebbsim/rule.h

# All of the program but its main().
noinst_LIBRARIES = libprogram.a
libprogram_a_SOURCES = $(program_sources)
program_libraries = -lgsl -llapacke -liniparser -ljansson -lcsv -lm
LDADD = libprogram.a libcore.la $(program_libraries)

bin_PROGRAMS = hebbsim
hebbsim_SOURCES = src/cli/main.c

if HAVE_MPI
bin_PROGRAMS += hebbsim-mpi
AM_CPPFLAGS += -DHAVE_MPI
hebbsim_mpi_SOURCES = $(mpi_sources)
hebbsim_mpi_CPPFLAGS = $(AM_CPPFLAGS) $(MPI_CFLAGS)
hebbsim_mpi_LDADD = $(LDADD) $(MPI_LIBS)
endif

# A built-in rule is built as a user's would be: one file, one call of the compiler.
plugindir = $(pkglibdir)
plugin_DATA = $(rule_sources:src/plugins/%.c=plugins/%.so)
plugins/%.so: src/plugins/%.c $(rule_headers) include/hebbsim/rule.h
	$(AM_V_CC)$(MKDIR_P) plugins && $(COMPILE) -fPIC -fvisibility=hidden -shared $< -o $@ \
		$(LDFLAGS) -Wl,--as-needed -llapacke -lopenblas -lm

# Whatever has a folder built into it is made again when the folder changes.
$(libcore_la_OBJECTS) src/cli/compile.$(OBJEXT) $(run_tests_OBJECTS) hebbsim.pc: folders.stamp
folders.stamp: FORCE
	@echo $(AM_CPPFLAGS) | cmp -s - $@ || echo $(AM_CPPFLAGS) >$@

pkgconfig_DATA = hebbsim.pc
hebbsim.pc: hebbsim.pc.in
	$(AM_V_GEN)$(SED) -e 's|@libdir[@]|$(libdir)|' -e 's|@includedir[@]|$(includedir)|' \
		-e 's|@plugindir[@]|$(plugindir)|' -e 's|@version[@]|$(VERSION)|' $< >$@

dist_man_MANS = docs/hebbsim.1
nobase_dist_doc_DATA = $(documents)

# A copy to edit, made once. A link would pass the edits on to the tracked file.
all-local:
	@test -e example.ini || cat $(srcdir)/examples/example.ini >example.ini

if HAVE_CUNIT
check_PROGRAMS = run-tests embed
run_tests_SOURCES = $(test_sources)
run_tests_LDADD = $(LDADD) -lcunit
embed_SOURCES = examples/embed.c
embed_LDADD = libcore.la -lgsl -lm

check-local: $(check_PROGRAMS)
	set -f; ./run-tests $(ONLY)
else
check-local:
	@echo "The tests need CUnit. On Debian: apt install libcunit1-dev; then ./configure" >&2; false
endif

rules-page: all
	HEBBSIM_PLUGIN_PATH= ./hebbsim plugins --markdown >$(srcdir)/docs/rules.md

bench: all
	HEBBSIM='$(abs_builddir)/hebbsim' $(srcdir)/bench/run $(BENCH)

include tests/fuzz/fuzz.am
include lint.am

EXTRA_DIST = hebbsim.pc.in setup tests/fuzz/driver.c $(rule_sources) $(rule_headers) \
	$(other_files) .clang-format .clang-tidy
CLEANFILES = $(plugin_DATA) hebbsim.pc folders.stamp

# The user's edits to example.ini are theirs to delete.
distclean-local:
	rm -rf lint-tools
	if cmp -s example.ini $(srcdir)/examples/example.ini; then rm example.ini; fi

# A tarball gets the real configure script, so it builds without the autotools.
dist-hook:
	if test -f $(srcdir)/build-aux/configure; then \
		cp -fp $(srcdir)/build-aux/configure $(distdir)/configure && touch $(distdir)/configure; \
	fi

FORCE:
.PHONY: FORCE bench rules-page
