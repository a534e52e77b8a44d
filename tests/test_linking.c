/* What the build must get right in linking, where a slip costs speed and gives no error. */
#include "support/command.h"
#include <dlfcn.h>

TEST(matrix_products_come_from_openblas)
{
    Dl_info provider;
    REQUIRE(dladdr(dlsym(RTLD_DEFAULT, "cblas_dgemm"), &provider));
    CHECK_CONTAINS(provider.dli_fname, "openblas");
}

TEST(the_program_binds_its_products_to_openblas)
{
    command_result bindings =
        REQUIRE_DONE(run_shell("LD_BIND_NOW=1 LD_DEBUG=bindings " HEBBSIM
                               " --version 2>&1 | grep '/hebbsim .*cblas_dgemm'"));
    CHECK_CONTAINS(bindings.out, "libopenblas");
    CHECK_LACKS(bindings.out, "gslcblas");
}

TEST(the_program_needs_no_mpi)
{
    CHECK_LACKS(REQUIRE_DONE(run_shell("ldd " HEBBSIM)).out, "libmpi");
}
