/* Users' text in the page and in gnuplot's strings. */
#include "report/escape.h"
#include "support/harness.h"

#define UNKNOWN "\xEF\xBF\xBD"

typedef enum {
    AS_HTML,
    AS_STRING,
    AS_TIC
} manner;

static const char *escaped(manner how, const char *text, size_t limit)
{
    char *result = nullptr;
    size_t size = 0;
    FILE *file = open_memstream(&result, &size);
    REQUIRE(file);
    if (how == AS_HTML)
        write_html(file, text);
    else
        (how == AS_TIC ? write_tic_string : write_string)(file, text, limit);
    REQUIRE(fclose(file) == 0);
    return test_keep(result);
}

TEST(markup_becomes_entities)
{
    CHECK_TEXT(escaped(AS_HTML, "<a b=\"c\">&'\n\x1b", 0),
               "&lt;a b=&quot;c&quot;&gt;&amp;&#39;\n ");
}

TEST(valid_characters_of_every_length_pass)
{
    CHECK_TEXT(escaped(AS_HTML, "aδ−😀", 0), "aδ−😀");
    CHECK_EQUAL(count_characters("aδ−😀"), 4);
}

TEST(bytes_that_are_not_utf8_are_replaced)
{
    CHECK_TEXT(escaped(AS_HTML, "caf\xE9<", 0), "caf" UNKNOWN "&lt;");
    CHECK_TEXT(escaped(AS_HTML, "cut \xE2\x88", 0), "cut " UNKNOWN);
    const char *faults[] = {"\x80",         "\xFF",         "\xC0\xBC",
                            "\xED\xA0\x80", "\xEF\xBF\xBF", "\xF4\x90\x80\x80"};
    for (size_t k = 0; k < sizeof faults / sizeof *faults; k++)
        CHECK_TEXT(escaped(AS_HTML, faults[k], 0), UNKNOWN);
}

TEST(a_string_cannot_end_early)
{
    CHECK_TEXT(escaped(AS_STRING, "'a'\r\n`b` @c \"\\", 50), "'’a’  `b` @c \"\\'");
}

TEST(only_a_tic_doubles_its_percent_signs)
{
    CHECK_TEXT(escaped(AS_TIC, "5%s", 50), "'5%%s'");
    CHECK_TEXT(escaped(AS_STRING, "5%s", 50), "'5%s'");
}

TEST(long_text_loses_its_middle)
{
    CHECK_TEXT(escaped(AS_STRING, "αβγδεζηθ", 5), "'α…ζηθ'");
    CHECK_TEXT(escaped(AS_STRING, "αβγδε", 5), "'αβγδε'");
}
