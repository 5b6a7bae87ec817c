#include "analyze/report/page.h"

#include <stdint.h>
#include <zlib.h>

#include "lib/util/alloc.h"
#include "lib/util/embed.h"

EMBED(page_html, "analyze/report/page/page.html");
EMBED(theme_css, "analyze/report/page/theme.css");
EMBED(layout_css, "analyze/report/page/layout.css");
EMBED(map_css, "analyze/report/page/map.css");
EMBED(charts_css, "analyze/report/page/charts.css");
EMBED(print_css, "analyze/report/page/print.css");
EMBED(actors_js, "analyze/report/page/actors.js");
EMBED(address_js, "analyze/report/page/address.js");
EMBED(bars_js, "analyze/report/page/bars.js");
EMBED(camera_js, "analyze/report/page/camera.js");
EMBED(coaching_js, "analyze/report/page/coaching.js");
EMBED(data_js, "analyze/report/page/data.js");
EMBED(dom_js, "analyze/report/page/dom.js");
EMBED(excerpt_js, "analyze/report/page/excerpt.js");
EMBED(feed_js, "analyze/report/page/feed.js");
EMBED(figures_js, "analyze/report/page/figures.js");
EMBED(floor_js, "analyze/report/page/floor.js");
EMBED(format_js, "analyze/report/page/format.js");
EMBED(gestures_js, "analyze/report/page/gestures.js");
EMBED(ground_js, "analyze/report/page/ground.js");
EMBED(heat_js, "analyze/report/page/heat.js");
EMBED(heights_js, "analyze/report/page/heights.js");
EMBED(lists_js, "analyze/report/page/lists.js");
EMBED(main_js, "analyze/report/page/main.js");
EMBED(map_js, "analyze/report/page/map.js");
EMBED(marks_js, "analyze/report/page/marks.js");
EMBED(matrix_js, "analyze/report/page/matrix.js");
EMBED(players_js, "analyze/report/page/players.js");
EMBED(scores_js, "analyze/report/page/scores.js");
EMBED(summary_js, "analyze/report/page/summary.js");
EMBED(table_js, "analyze/report/page/table.js");
EMBED(theme_js, "analyze/report/page/theme.js");
EMBED(timeline_js, "analyze/report/page/timeline.js");
EMBED(tournament_js, "analyze/report/page/tournament.js");
EMBED(view_js, "analyze/report/page/view.js");
EMBED(walks_js, "analyze/report/page/walks.js");

static void append_base64(struct buffer *out, struct span bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    while (bytes.size > 0) {
        const struct span group = span_head(bytes, 3);
        char text[] = "====";
        uint32_t bits = 0;

        for (size_t i = 0; i < group.size; i++)
            bits |= (uint32_t)(uint8_t)group.data[i] << (16 - 8 * i);
        for (size_t i = 0; i <= group.size; i++)
            text[i] = digits[bits >> (18 - 6 * i) & 63];
        buffer_append(out, (struct span){text, 4});
        bytes = span_skip(bytes, group.size);
    }
}

/* An import map that holds the modules themselves, so they stay modules with no bundler. */
static void append_modules(struct buffer *out)
{
    const struct {
        const char *name;
        const char *source;
    } modules[] = {
        {"actors", actors_js},     {"address", address_js},
        {"bars", bars_js},         {"camera", camera_js},
        {"coaching", coaching_js}, {"data", data_js},
        {"dom", dom_js},           {"excerpt", excerpt_js},
        {"feed", feed_js},         {"figures", figures_js},
        {"floor", floor_js},       {"format", format_js},
        {"gestures", gestures_js}, {"ground", ground_js},
        {"heat", heat_js},         {"heights", heights_js},
        {"lists", lists_js},       {"main", main_js},
        {"map", map_js},           {"marks", marks_js},
        {"matrix", matrix_js},     {"players", players_js},
        {"scores", scores_js},     {"summary", summary_js},
        {"table", table_js},       {"theme", theme_js},
        {"timeline", timeline_js}, {"tournament", tournament_js},
        {"view", view_js},         {"walks", walks_js},
    };

    buffer_append(out, SPAN("{\"imports\": {"));
    for (size_t i = 0; i < COUNT_OF(modules); i++) {
        buffer_printf(out, "%s\n\"%s.js\": \"data:text/javascript;base64,", i > 0 ? "," : "",
                      modules[i].name);
        append_base64(out, span_of(modules[i].source));
        buffer_push(out, '"');
    }
    buffer_append(out, SPAN("}}"));
}

static bool append_data(struct buffer *out, struct span json, struct error *error)
{
    uLongf size = compressBound(json.size);
    Bytef *const deflated = xmalloc(size);
    const int status = compress(deflated, &size, (const Bytef *)json.data, json.size);

    if (status == Z_OK)
        append_base64(out, (struct span){(const char *)deflated, size});
    free(deflated);
    return status == Z_OK || FAIL(error, "cannot compress the report: %s", zError(status));
}

/* Copies the template up to its next slot, and returns what follows the slot. */
static const char *append_until(struct buffer *out, const char *template, const char *slot)
{
    const char *const found = strstr(template, slot);

    buffer_append(out, (struct span){template, (size_t)(found - template)});
    return found + strlen(slot);
}

bool page_append(struct buffer *out, struct span json, struct error *error)
{
    const char *rest = append_until(out, page_html, "@styles@");

    buffer_printf(out, "\n%s%s%s%s%s", theme_css, layout_css, map_css, charts_css, print_css);
    rest = append_until(out, rest, "@version@");
    buffer_append(out, SPAN(GBTAPE_VERSION));
    rest = append_until(out, rest, "@data@");
    if (!append_data(out, json, error))
        return false;
    rest = append_until(out, rest, "@modules@");
    append_modules(out);
    buffer_append(out, span_of(rest));
    return true;
}
