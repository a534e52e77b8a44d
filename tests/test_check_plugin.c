/* check-plugin finds each fault that authors make, in a rule that has that fault alone. */
#include "support/command.h"
#include "support/files.h"

static const char opening[] =
    "#define _GNU_SOURCE\n"
    "#include <hebbsim/rule.h>\n"
    "#include <stdlib.h>\n"
    "#include <unistd.h>\n"
    "#define DELTA (s->rate * (s->target[i] - s->net[i]))\n"
    "#define GAIN(body) void f(const hebb_step *s, double *gain, double *keep) \\\n"
    "  { for (size_t i = 0; i < s->units; i++) { body; } }\n"
    "#define UPDATE(body) void f(const hebb_batch *b, const hebb_panel *p) { \\\n"
    "  size_t n = b->setup->source->inputs; \\\n"
    "  for (size_t t = 0; t < b->count; t++) for (size_t i = 0; i < p->units; i++) \\\n"
    "    for (size_t j = 0; j < n; j++) { double *w = p->weights + i * p->stride + j; \\\n"
    "      double x = b->inputs[t * n + j], g = b->rates[t]; (void)w, (void)x, (void)g; body; } }\n"
    "#define MEMORY(...) hebb_memory m(const hebb_setup *s) { return (hebb_memory){__VA_ARGS__}; "
    "}\n"
    "#define TABLE(...) .parameters = (const hebb_parameter[]){{__VA_ARGS__}, {0}}\n"
    "#define RULE(...) const hebb_rule hebb_plugin = {HEBB_RULE, .name = \"r\", __VA_ARGS__};\n";

static command_result check_with(const char *options, const char *code)
{
    write_text("faulty.c", test_format("%s%s\n", opening, code));
    return run_shell("CC='cc -w' " HEBBSIM " check-plugin faulty.c %s", options);
}

static command_result check(const char *code)
{
    return check_with("", code);
}

TEST(sound_rules_of_both_forms_pass)
{
    CHECK_CONTAINS(REQUIRE_DONE(check("GAIN(gain[i] = DELTA) RULE(.gain = f)")).out, "passed");
    CHECK_STATUS(check("UPDATE(*w += g * (x - *w)) RULE(.update = f)"), 0);
}

TEST(a_wrong_version_or_table)
{
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) RULE(.gain = f, .abi = 99)"), "faulty.c",
                  "ABI version 99");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) RULE(.gain = f, "
                        "TABLE(.name = \"leak\", .preset = \"2\", .high = 1))"),
                  "'leak'", "default");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) RULE(.gain = f, "
                        "TABLE(.name = \"leak\", .preset = \"auto\"))"),
                  "leak", "`prepare` chose no value");
}

TEST(writes_out_of_bounds)
{
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA; keep[i + 1] = 1) RULE(.gain = f)"),
                  "past the end of keep[]");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA; s->state[i] += 1) RULE(.gain = f)"),
                  "past the end of step->state, which has 0 bytes", "`memory`");
    CHECK_REFUSED(check("UPDATE(w[-1] = x) RULE(.update = f)"),
                  "before the start of panel->weights");
    CHECK_REFUSED(check("UPDATE(((char *)b->scratch)[3] = 1) MEMORY(.scratch = 3) "
                        "RULE(.update = f, .memory = m)"),
                  "past the end of batch->scratch");
    CHECK_REFUSED(check("UPDATE(((double *)b->inputs)[j] = 7) RULE(.update = f)"),
                  "changes batch->inputs");
    CHECK_REFUSED(check("UPDATE(p->weights[p->stride - 1] = 1) MEMORY(.by_input = true) "
                        "RULE(.update = f, .memory = m)"),
                  "spare units");
}

TEST(output_that_is_not_finite)
{
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA / s->norm2) RULE(.gain = f)"), "not finite",
                  "after 5 samples", "all zeros");
    CHECK_REFUSED(check("GAIN(if (s->target[i] > 0) gain[i] = DELTA) RULE(.gain = f)"), "unset");
    CHECK_REFUSED(check("UPDATE(*w += *(double *)b->scratch) MEMORY(.scratch = 8) "
                        "RULE(.update = f, .memory = m)"),
                  "not finite", "never set");
    CHECK_REFUSED(check("UPDATE(*w += x) size_t r(const hebb_reading *r) "
                        "{ *r->weights /= r->seen; return 0; } RULE(.update = f, .read = r)"),
                  "`read`", "after 0 samples");
}

TEST(hidden_state)
{
    CHECK_REFUSED(check("static double last; GAIN(gain[i] = DELTA + 0.1 * last; last = gain[i]) "
                        "RULE(.gain = f)"),
                  "static variable");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA * (rand() % 2)) RULE(.gain = f)"), "rand()");
}

TEST(results_that_change_with_the_batches)
{
    CHECK_REFUSED(check("UPDATE(*w += x / b->count) RULE(.update = f)"), "batches are shorter");
    CHECK_REFUSED(
        check("UPDATE(*w += b->rates[0] * x) "
              "const char *p(hebb_setup *s) { if (isnan(s->anneal)) s->anneal = INFINITY; "
              "return NULL; } RULE(.update = f, .prepare = p)"),
        "anneal=50", "rates[t]");
}

TEST(results_that_change_with_the_threads)
{
    CHECK_REFUSED(check("GAIN(gain[i] = gettid() == getpid() ? DELTA : 0) RULE(.gain = f)"),
                  "number of threads");
}

TEST(a_pointer_in_the_state)
{
    CHECK_REFUSED(
        check("typedef struct { double count, *at; } state;\n"
              "void d(const hebb_batch *b) { state *s = b->shared_state;\n"
              "  if (b->seen == 0 || b->seen % 75) s->at = &s->count;\n"
              "  for (size_t t = 0; t < b->count; t++) ((double *)b->digest)[t] = ++*s->at; }\n"
              "UPDATE(*w += x / ((double *)b->digest)[t])\n"
              "MEMORY(.shared_state = sizeof(state), .digest = 8 * HEBB_MAX_BATCH)\n"
              "RULE(.update = f, .digest = d, .memory = m)"),
        "saved and restored", "never pointers");
}

TEST(untrue_declarations)
{
    CHECK_REFUSED(check("GAIN(gain[i] = s->rate * s->net[i]) RULE(.gain = f)"),
                  "HEBB_START_RANDOM");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) RULE(.gain = f, .traits.ignores_net = true)"),
                  "remove .ignores_net");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) RULE(.gain = f, .traits.any_order = true)"),
                  "remove .any_order");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) RULE(.gain = f, .traits.targets = HEBB_NONE)"),
                  "crashed", "HEBB_NONE");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA; keep[i] = *s->parameters) RULE(.gain = f, "
                        ".traits.unused = 1, TABLE(.name = \"kept\", .preset = \"1\", .high = 1))"),
                  "kept", ".unused");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA + s->rate * s->target[0]) RULE(.gain = f)"),
                  "unit i alone");
    const char *lateral = "UPDATE(*w += g * (x - p->weights[j]) / (1 + i))";
    CHECK_REFUSED(check(test_format("%s RULE(.update = f)", lateral)), ".coupled");
    CHECK_STATUS(check(test_format("%s RULE(.update = f, .traits.coupled = true)", lateral)), 0);
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) double z(const hebb_setup *s) { return 0; } "
                        "RULE(.gain = f, .stable_rate = z)"),
                  "`stable_rate`");
    CHECK_REFUSED(check("GAIN(gain[i] = DELTA) bool t(const hebb_setup *s, size_t n, "
                        "const uint64_t *k, hebb_theory *t) { return true; } "
                        "RULE(.gain = f, .theory = t)"),
                  "`theory`");
}

TEST(faults_behind_a_setting)
{
    CHECK_REFUSED(
        check("GAIN(gain[i] = *s->parameters == 2 ? NAN : DELTA) RULE(.gain = f, TABLE("
              ".name = \"way\", .kind = HEBB_CHOICE, .preset = \"a\", .words = \"a, b, c\"))"),
        "way=c");
    const char *code = "GAIN(gain[i] = DELTA / *s->parameters) "
                       "RULE(.gain = f, TABLE(.name = \"tau\", .preset = \"1\"))";
    CHECK_REFUSED(check_with("tau=0", code), "not finite");
    CHECK_REFUSED(check_with("tao=0", code), "tao");
}

TEST(crashes_exits_and_hangs)
{
    CHECK_REFUSED(check("UPDATE(abort()) RULE(.update = f)"), "crashed", "in `update`");
    CHECK_REFUSED(check("__attribute__((constructor)) void c(void) { abort(); }"), "crashed",
                  "loaded");
    CHECK_REFUSED(check("GAIN(_exit(0)) RULE(.gain = f)"), "ended the program");
    CHECK_REFUSED(check_with("--timeout=1", "GAIN(for (;;) pause()) RULE(.gain = f)"),
                  "still running after 1 s in `gain`");
}

TEST(mistakes_in_the_command)
{
    CHECK_REFUSED(run_hebbsim("check-plugin"), "name a rule");
    CHECK_REFUSED(run_hebbsim("check-plugin delta --fast"), "--fast");
    CHECK_REFUSED(run_hebbsim("check-plugin delta --timeout=0"), "--timeout");
    CHECK_REFUSED(run_hebbsim("check-plugin detla"), "detla");
}
