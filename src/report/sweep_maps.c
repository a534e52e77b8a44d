/* For each rule that two swept keys affect, a heat map of the final error. */
#include "core/memory.h"
#include "report/families.h"
#include "report/picture.h"
#include "report/scale.h"
#include "report/slice.h"
#include "sim/findings.h"
#include <stdlib.h>

constexpr size_t MAP_SIDE = 40;
constexpr size_t MAP_CELLS = MAP_SIDE * MAP_SIDE;
constexpr size_t MAP_WIDTH = 480;
constexpr size_t MAP_HEIGHT = 320;
constexpr size_t NOTED_COLUMNS = 10; /* up to this many, there is room for the numbers */
constexpr size_t NOTED_ROWS = 16;

typedef struct {
    side across, down;
    const series *members[MAP_CELLS];
    double finals[MAP_CELLS];
} heat_map;

constexpr double WIDEST_RANGE = 1e6; /* of the palette */

/* The key with the most values among `keys`, or MAX_AXES if none has two. */
static size_t longest_key(const settings *all, axis_set keys)
{
    size_t count, longest = MAX_AXES, most = 1;
    const axis *axes = settings_axes(all, &count);
    for (size_t k = 0; k < count; k++)
        if ((keys >> k & 1) && axes[k].count > most) {
            longest = k;
            most = axes[k].count;
        }
    return longest;
}

/* Errors that are growing or vanishing would take up the whole palette, which keeps to the rest. */
static scale fill_finals(heat_map *map, metric which)
{
    extent calm = NO_EXTENT, all = NO_EXTENT;
    for (size_t k = 0; k < map->across.count * map->down.count; k++) {
        const series *member = map->members[k];
        map->finals[k] = member ? series_final(member, which) : NAN;
        extent_add(&all, map->finals[k]);
        verdict found = member ? findings_of(member).verdict : DIVERGED;
        if (found != GROWING && found != CONVERGED)
            extent_add(&calm, map->finals[k]);
    }
    scale colours = {.log = !metric_is_share(which)};
    scale_fit(&colours, calm.least < calm.most ? calm : all, false);
    colours.low = fmax(colours.low, colours.log ? colours.high / WIDEST_RANGE : 0);
    return colours;
}

static bool add_map(album *into, const task *in, const series *leader, heat_map *map)
{
    slice_fill(in, leader, &map->across, &map->down, map->members);
    scale colours = fill_finals(map, leader->lead);
    const char *name = leader->plugin->rule.name;
    char title[LABEL_SIZE], bar[LABEL_SIZE];
    snprintf(title, sizeof title, "%s, on %s samples", name, in->values);
    snprintf(bar, sizeof bar, "final %s", metric_labels[leader->lead]);
    bool noted = map->across.count <= NOTED_COLUMNS && map->down.count <= NOTED_ROWS;

    figure made;
    if (!figure_begin(&made, into))
        return false;
    picture_draw(&(picture){.title = title,
                            .cells = map->finals,
                            .rows = map->down.count,
                            .columns = map->across.count,
                            .width = MAP_WIDTH,
                            .height = MAP_HEIGHT,
                            .x = {map->across.key->key, map->across.words},
                            .y = {map->down.key->key, map->down.words},
                            .palette = PALETTE_ERROR,
                            .low = colours.low,
                            .high = colours.high,
                            .log = colours.log,
                            .bar = bar,
                            .notes = noted ? map->finals : nullptr},
                 &made);
    fprintf(made.caption,
            "The %s of %s over two swept keys. Values past the ends of the bar take its end "
            "colours. A grey cell diverged, or has no such result.",
            bar, name);
    if (leader->axes & ~(map->across.bit | map->down.bit))
        fputs(" The other swept keys have the values of the best series.", made.caption);
    side_explain(&map->across, made.caption);
    side_explain(&map->down, made.caption);
    return figure_end(&made, "heat_map_%s_%s", in->values, name);
}

bool add_sweep_maps(album *into, const task *of)
{
    const settings *all = of->results->settings;
    heat_map *map = reserve(1, sizeof *map, into->error);
    bool done = map != nullptr;
    for (size_t k = 0; k < of->leader_count && done; k++) {
        const series *leader = of->leaders[k];
        size_t across = longest_key(all, leader->axes);
        if (across == MAX_AXES)
            continue;
        side_pick(&map->across, all, across, MAP_SIDE);
        size_t down = longest_key(all, leader->axes & ~map->across.bit);
        if (down == MAX_AXES)
            continue;
        side_pick(&map->down, all, down, MAP_SIDE);
        done = add_map(into, of, leader, map);
    }
    free(map);
    return done;
}
