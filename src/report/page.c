/* One page that needs no other file: the tables, the figures, the rules and the settings. */
#include "report/page.h"

#include "core/memory.h"
#include "report/escape.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

constexpr int LARGEST_SVG = 200000; /* bytes; the page takes the PNG of a figure with more */

static const char head[] = {
#embed "page_head.html"
    , 0};

static void write_title(FILE *file, const char *tag, const char *title)
{
    fprintf(file, "<%s>hebbsim%s", tag, title ? ": " : " results");
    write_html(file, title ? basename(title) : "");
    fprintf(file, "</%s>\n", tag);
}

static void write_notes(FILE *file, const notes *list)
{
    if (list->count == 0)
        return;
    fputs("<h2>Notes</h2>\n<ul>\n", file);
    for (size_t k = 0; k < list->count; k++) {
        fputs("<li>", file);
        write_html(file, list->lines[k]);
        fputs("</li>\n", file);
    }
    fputs("</ul>\n", file);
}

static void copy_as_base64(FILE *from, FILE *to)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    unsigned char bytes[3 * 1024];
    char text[4 * 1024];
    while (!feof(from) && !ferror(from)) {
        size_t count = fread(bytes, 1, sizeof bytes, from);
        size_t groups = pieces(count, 3), missing = 3 * groups - count;
        memset(bytes + count, 0, missing);
        for (size_t k = 0; k < groups; k++) {
            int bits = bytes[3 * k] << 16 | bytes[3 * k + 1] << 8 | bytes[3 * k + 2];
            for (size_t digit = 0; digit < 4; digit++)
                text[4 * k + digit] = digits[bits >> (18 - 6 * digit) & 63];
        }
        memset(text + 4 * groups - missing, '=', missing);
        fwrite(text, 4, groups, to);
    }
}

/* As an image, an SVG can neither run a script nor clash with the names in another. */
static bool write_image_source(FILE *file, const char *folder, const char *name, hebb_error *error)
{
    char *path = format_text(error, "%s/%s.svg", folder, name);
    if (!path)
        return false;
    struct stat about;
    bool heavy = stat(path, &about) == 0 && about.st_size > LARGEST_SVG;
    if (heavy)
        memcpy(path + strlen(path) - strlen("png"), "png", sizeof "png");
    FILE *image = fopen(path, "rb");
    bool done = image != nullptr;
    if (image) {
        fprintf(file, "data:image/%s;base64,", heavy ? "png" : "svg+xml");
        copy_as_base64(image, file);
        done = !ferror(image);
        fclose(image);
    }
    done = done || FAIL(error, "cannot read the figure %s: %s", name, strerror(errno));
    free(path);
    return done;
}

static bool write_figures(FILE *file, const album *figures, hebb_error *error)
{
    if (figures->count > 0)
        fputs("<h2>Figures</h2>\n", file);
    size_t number = 0;
    for (size_t k = 0; k < figures->count; k++) {
        const album_entry *entry = &figures->entries[k];
        if (!entry->drawn)
            continue;
        fprintf(file, "<figure>\n<img width=\"%d\" alt=\"%s\" src=\"", entry->width, entry->name);
        if (!write_image_source(file, figures->folder, entry->name, error))
            return false;
        fprintf(file, "\">\n<figcaption><b>Figure %zu.</b> ", ++number);
        write_html(file, entry->caption);
        fprintf(file, " <small>figures/%s.svg</small></figcaption>\n</figure>\n", entry->name);
    }
    if (number < figures->count)
        fprintf(file,
                "<p>%zu figures were not drawn, as gnuplot is missing or failed. To get them, run "
                "<code>gnuplot *.gp</code> in the folder figures.</p>\n",
                figures->count - number);
    return true;
}

/* A plugin need not give its summary, formula or citation. */
static void write_optional(FILE *file, const char *tag, const char *text)
{
    if (!text)
        return;
    fprintf(file, "<%s>", tag);
    write_html(file, text);
    fprintf(file, "</%s><br>", tag);
}

static void write_rules(FILE *file, const settings *all)
{
    size_t count;
    const plugin *rules = settings_rules(all, &count);
    fputs("<h2>Rules</h2>\n<dl>\n", file);
    for (size_t k = 0; k < count; k++) {
        fputs("<dt>", file);
        write_rule_name(file, all, k);
        fputs("</dt>\n<dd>", file);
        write_optional(file, "span", rules[k].rule.summary);
        write_optional(file, "code", rules[k].rule.formula);
        write_optional(file, "small", rules[k].rule.citation);
        fputs("</dd>\n", file);
    }
    fputs("</dl>\n", file);
}

bool write_page(FILE *file, const void *context, hebb_error *error)
{
    const page *self = context;
    const report_request *request = self->request;
    fputs(head, file);
    write_title(file, "title", request->title);
    fputs("</head>\n<body>\n", file);
    write_title(file, "h1", request->title);
    for (size_t k = 0; k < TASK_KINDS; k++)
        if (self->tasks[k].series_count > 0)
            write_task_table(file, &self->tasks[k]);
    if (self->tasks[0].series_count > 0 && self->tasks[1].series_count > 0)
        fputs("<p>Continuous and binary samples are different tasks: "
              "compare rules only within one.</p>\n",
              file);
    write_notes(file, &request->results->notes);
    if (!write_figures(file, self->figures, error))
        return false;
    write_rules(file, request->results->settings);
    fputs("<h2>Settings</h2>\n<pre>", file);
    write_html(file, request->config);
    fputs("</pre>\n<p class=\"aside\">Made by hebbsim " PACKAGE_VERSION ".</p>\n</body>\n</html>\n",
          file);
    return true;
}
