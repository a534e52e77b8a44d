/* Every built-in rule passes check-plugin, and the reference page says what their tables say. */
#include "core/plugin.h"
#include "support/command.h"
#include "support/files.h"

TEST(every_rule_conforms_and_is_described)
{
    notes names = {};
    plugin_names(&names);
    CHECK(names.count >= 16);
    const char *listing = REQUIRE_DONE(run_hebbsim("plugins")).out;
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.lines[i];
        plugin one;
        hebb_error error;
        REQUIRE_OK(plugin_find(&one, name, &error), &error);
        REQUIRE_THAT(one.rule.summary && one.rule.formula && one.rule.citation, "%s", name);
        CHECK_CONTAINS(listing, one.rule.summary);
        CHECK_STATUS(run_hebbsim("check-plugin %s --timeout=200", name), 0);
    }
    notes_free(&names);
}

TEST(the_reference_page_is_up_to_date)
{
    REQUIRE_DONE(run_hebbsim("plugins --markdown >rules.md"));
    CHECK_THAT(same_files("rules.md", SOURCE_DIR "/docs/rules.md"), "run `make rules-page`");
}
