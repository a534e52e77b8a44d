/* Keeps users' text from becoming markup in the page, or commands in a script. */
#include "report/escape.h"

#include <stdint.h>

constexpr size_t REPLACEMENT = 0xFFFD;

typedef struct {
    uint32_t code;
    const char *bytes;
    size_t length;
} character;

/* XML has no place for the two codes after U+FFFD. */
static bool is_valid(uint32_t code, size_t length)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= least[length] && code <= 0x10FFFF && !surrogate && code >> 1 != 0xFFFF >> 1;
}

/* Reads one character and moves past it. */
static character next_character(const char **text)
{
    static const character invalid = {REPLACEMENT, "\xEF\xBF\xBD", 3};
    const char *start = (*text)++;
    uint32_t code = (unsigned char)*start;
    if (code < 0x80)
        return (character){code, start, 1};
    if (code < 0xC0 || code >= 0xF8)
        return invalid;
    size_t length = 2 + (size_t)(code >= 0xE0) + (size_t)(code >= 0xF0);
    code &= 0x7FU >> length;
    for (size_t k = 1; k < length; k++, (*text)++) {
        if (((unsigned char)**text & 0xC0) != 0x80)
            return invalid;
        code = code << 6 | ((unsigned char)**text & 0x3FU);
    }
    return is_valid(code, length) ? (character){code, start, length} : invalid;
}

static bool is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code < 0xA0);
}

size_t count_characters(const char *text)
{
    size_t count = 0;
    for (; *text; count++)
        next_character(&text);
    return count;
}

void write_html(FILE *file, const char *text)
{
    static const char *const entities[0x80] = {
        ['&'] = "&amp;",  ['<'] = "&lt;", ['>'] = "&gt;", ['"'] = "&quot;",
        ['\''] = "&#39;", ['\n'] = "\n",  ['\t'] = "\t",
    };
    while (*text) {
        character next = next_character(&text);
        if (next.code < 0x80 && entities[next.code])
            fputs(entities[next.code], file);
        else if (is_control(next.code))
            fputc(' ', file);
        else
            fwrite(next.bytes, 1, next.length, file);
    }
}

/* gnuplot copies "&#" and "]]>" into an SVG as they are, which would break it. */
static bool breaks_svg(uint32_t before, uint32_t code)
{
    return (before == '&' && code == '#') || (before == ']' && code == '>');
}

/* Nothing has a meaning between single quotes but the quote. Doubling it is not safe, since
 * gnuplot misreads a doubled quote at the start of a string, so it becomes an apostrophe. */
static void write_quoted(FILE *file, const char *text, size_t limit, bool as_format)
{
    size_t count = count_characters(text);
    size_t cut = count > limit ? limit / 3 : count;
    size_t resume = count > limit ? count - (limit - cut - 1) : count;
    uint32_t before = 0;
    fputc('\'', file);
    for (size_t k = 0; k < count; k++) {
        character next = next_character(&text);
        if (k == cut)
            fputs("…", file);
        if (k >= cut && k < resume)
            continue;
        if (breaks_svg(before, next.code))
            fputs("\u200B", file);
        if (next.code == '\'')
            fputs("’", file);
        else if (next.code == '%' && as_format)
            fputs("%%", file);
        else if (is_control(next.code))
            fputc(' ', file);
        else
            fwrite(next.bytes, 1, next.length, file);
        before = next.code;
    }
    fputc('\'', file);
}

void write_string(FILE *file, const char *text, size_t limit)
{
    write_quoted(file, text, limit, false);
}

void write_tic_string(FILE *file, const char *text, size_t limit)
{
    write_quoted(file, text, limit, true);
}
