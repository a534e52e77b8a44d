/* hebbsim-mpi on this machine alone. These tests exist only where configure found Open MPI. */
#include "support/command.h"
#include "support/files.h"

#ifdef HAVE_MPI

/* Open MPI does not free all that it allocates. */
#define MPIRUN                                                                                     \
    "ASAN_OPTIONS=detect_leaks=0 mpirun --allow-run-as-root --host localhost:3 --oversubscribe "   \
    "--mca btl self,vader --mca oob_tcp_if_include lo "
#define JOB "'" BUILD_DIR "/hebbsim-mpi' -c job.ini --no-plots -q "

static void write_job(const char *samples)
{
    write_text("job.ini", test_format("[run]\nsamples = %s\ntrials = 5\n[grid]\ninput = 4x3\n"
                                      "output = 3x3\n[sweep]\ngrid.rotation = 10, 20, 30\n",
                                      samples));
}

TEST(ranks_give_the_same_bytes_as_one_process)
{
    write_job("5000");
    REQUIRE_DONE(run_hebbsim("-c job.ini --no-plots -o one"));
    REQUIRE_DONE(run_shell(MPIRUN "-np 3 " JOB "-j 2 -o three"));
    CHECK_STATUS(run_shell("diff -r one three"), 0);
}

TEST(ranks_go_on_with_what_one_process_began)
{
    write_job("100000");
    REQUIRE_DONE(run_hebbsim("-c job.ini --no-plots -o whole"));
    CHECK_STATUS(run_hebbsim("-c job.ini --no-plots -j 1 -o out & until test -e "
                             "out/.hebbsim-work/identity; do sleep 0.01; done; sleep 0.05; "
                             "kill -TERM $!; wait $!"),
                 128 + 15);
    REQUIRE_DONE(run_shell(MPIRUN "-np 2 " JOB "-j 1 -o out --resume"));
    CHECK_STATUS(run_shell("diff -r whole out"), 0);
}

TEST(a_fault_on_one_rank_ends_all_with_one_message)
{
    write_job("10");
    CHECK_REFUSED(run_shell(MPIRUN "-np 1 " JOB "-o out : -np 1 " JOB "--set run.seed=2"), "rank 1",
                  "differ");
    command_result absent =
        run_shell(MPIRUN "-np 1 " JOB "-o out : -np 2 " JOB "--plugin=absent 2>&1 | "
                         "grep -c \"rank 1: .*absent\"");
    CHECK_TEXT(absent.out, "1\n");
    CHECK(!file_exists("out"));
}

#endif
