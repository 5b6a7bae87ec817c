#include "cli/command.h"

#include "analyze/references.h"
#include "cli/moments.h"
#include "lib/tape/read/listing.h"
#include "lib/tape/read/moment.h"

enum { EITHER_SIDE = -1 };

static struct listing listing;
static word_list types;
static int direction = EITHER_SIDE;
static int raw_side = EITHER_SIDE;
static int format = LISTING_TRANSCRIPT;

static const struct option_spec options[] = {
    {"connection", "N", "only this connection", .count = &listing.connection},
    {"bot", "NAME", "only the bot with this name, or this label or id in stats",
     .text = &listing.bot_name},
    {"direction", "server|client", "only what this side sent", .choice = &direction},
    {"type", "TYPE,...", "only messages of these types", .list = &types},
    {"grep", "TEXT", "only lines that hold this text, in any case", .text = &listing.text},
    {"from", "WHEN", "start here", .text = &listing.from},
    {"to", "WHEN", "stop here", .text = &listing.to},
    {"follow", NULL, "keep printing until the recorder closes the tape", 'f',
     .flag = &listing.follows},
    {"output", NULL, "also what the bot printed, as rows that start with '#'",
     .flag = &listing.shows_output},
    {"format", "text|json", "a transcript (the default), or JSON Lines", .choice = &format},
    {"raw", "server|client", "the exact bytes that one side of one connection sent",
     .choice = &raw_side},
    {0},
};

static bool complete_listing(struct error *error)
{
    const int side = raw_side != EITHER_SIDE ? raw_side : direction;

    if (raw_side != EITHER_SIDE &&
        (types.count > 0 || listing.text != NULL || listing.shows_output ||
         direction != EITHER_SIDE || format != LISTING_TRANSCRIPT))
        return FAIL(error, "--raw prints bytes, so it takes no --type, --grep, --direction, "
                           "--output or --format");
    listing.format = raw_side != EITHER_SIDE ? LISTING_RAW : (enum listing_format)format;
    listing.types = types.items;
    listing.type_count = types.count;
    if (side != EITHER_SIDE)
        listing.hides[side_opposite((enum side)side)] = true;
    return true;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct error error;
    struct tape *const tape =
        complete_listing(&error) ? tape_open(arguments->operands[0], &error) : NULL;

    const bool ok =
        tape != NULL && moments_prepare(tape, &listing.from, &listing.to, NULL, &error) &&
        (listing.bot_name == NULL ||
         references_find_player(tape, listing.bot_name, &listing.bot_connections, &error)) &&
        listing_print(tape, &listing, stdout, &error);
    return command_finish(tape, ok, &error);
}

const struct command cat_command = {
    .name = "cat",
    .usage = "TAPE [OPTION]...",
    .summary = "print a tape's lines, or follow a live one",
    .description = "Prints one row for each line: SECONDS, CONNECTION, S or C, and the line, with\n"
                   "tabs between them. 'gbtape import' reads that back.\n\n" MOMENT_HELP,
    .examples = "gbtape cat match.db --type DIE,KIL\n"
                "gbtape cat match.db --bot Hunter --from death:3-2s --to death:3\n"
                "gbtape cat match.db --follow --direction client\n"
                "gbtape cat match.db --connection 1 --raw server",
    .options = options,
    .fewest_operands = 1,
    .most_operands = 1,
    .run = run,
};
