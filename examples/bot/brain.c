/*
 * The bot thinks once a batch, at END: it shoots at whoever it sees, circles an enemy while it is
 * healthy and has found a weapon, and otherwise walks from item to item along the paths that the
 * server finds for it.
 */
#include "examples/bot/brain.h"

#include "examples/bot/memory.h"
#include "lib/protocol/line_writer.h"
#include "lib/protocol/splitter.h"
#include "lib/util/clock.h"
#include "lib/util/rng.h"

#define PING_INTERVAL_US (3 * SECOND)

/* In Unreal units. A bot covers 110 between two batches. */
enum { WAYPOINT_REACH = 120, STANDSTILL = 40, FIGHTING_RANGE = 600, BLAST_REACH = 220 };
enum { SAME_STOREY = 100, LIFT_REACH = 50, TAKE_OFF = 350 };

/* In game seconds. */
enum { PATH_PATIENCE = 1, JUMP_AFTER = 4, GIVE_UP_AFTER = 6, REVISIT_AFTER = 32, CALM_AFTER = 2 };

/* Of its weaknesses: units, and game seconds. */
enum { AIM_ERROR = 120, HESITATION = 2, REST = 4, REST_EVERY = 12 };

/* What it is in the middle of. Each life starts with a zeroed one. */
struct plan {
    struct thing target;
    bool aims_at_place;  /* and not at a player, whom the server would follow */
    bool has_new_weapon; /* a change of weapon stops the fire */
    bool is_retreating;
    bool circles_left;
    size_t waypoint;
    double asked_until;
    double calm_from;
    double unseen_time; /* when no enemy was last in view */
    struct vector last_progress;
    double last_progress_time;
};

struct brain {
    struct brain_settings settings;
    struct splitter splitter;
    struct memory memory;
    struct plan plan;
    ARRAY(double) revisit_times; /* for each item of the level: when it is worth a visit again */
    struct rng rng;
    unsigned path_requests;
    int64_t next_ping_us;
    const char *refusal;
};

bool weakness_parse(const char *name, enum weakness *weakness)
{
    struct span rest = SPAN(WEAKNESS_NAMES);

    for (*weakness = WEAKNESS_NONE; rest.size > 0; ++*weakness) {
        struct span each;

        span_cut(&rest, '|', &each);
        if (span_equal(each, span_of(name)))
            return true;
    }
    return false;
}

struct brain *brain_new(struct brain_settings settings)
{
    struct brain *const brain = xcalloc(1, sizeof *brain);

    brain->settings = settings;
    brain->splitter.side = SIDE_SERVER;
    memory_begin(&brain->memory);
    return brain;
}

void brain_free(struct brain *brain)
{
    splitter_free(&brain->splitter);
    memory_free(&brain->memory);
    free(brain->revisit_times.items);
    free(brain);
}

const char *brain_refusal(const struct brain *brain)
{
    return brain->refusal;
}

/* The bot faces the enemy, if there is one, and else looks where it is going. */
static void move(const struct brain *brain, struct vector first, struct vector second,
                 struct buffer *commands)
{
    line_start(commands, "MOVE");
    line_vector(commands, "FirstLocation", first);
    line_vector(commands, "SecondLocation", second);
    /* The server also takes a FocusTarget for the one to shoot at. */
    if (brain->plan.aims_at_place)
        line_vector(commands, "FocusLocation", brain->plan.target.location);
    else if (label_is_set(&brain->memory.enemy.id))
        line_text(commands, "FocusTarget", brain->memory.enemy.id.text);
    line_end(commands);
}

/* The newest weapon is the best, until it is empty. */
static void choose_weapon(struct memory *memory, struct buffer *commands)
{
    if (memory->weapons.count > 0 && memory->ammo <= 0 &&
        label_equal(&ARRAY_LAST(&memory->weapons), &memory->weapon))
        memory->weapons.count--;
    if (memory->weapons.count > 0 && !label_equal(&ARRAY_LAST(&memory->weapons), &memory->weapon))
        buffer_printf(commands, "CHANGEWEAPON {Id %s}\r\n", ARRAY_LAST(&memory->weapons).text);
}

/* A box of explosive ammo next to the enemy is a better target than the enemy. */
static struct thing choose_target(const struct memory *memory)
{
    if (!label_is_set(&memory->enemy.id) || memory->ammo <= 0)
        return (struct thing){0};
    for (size_t i = 0; i < memory->explosives.count; i++) {
        const struct thing *const box = &memory->explosives.items[i];

        if (vector_distance(box->location, memory->enemy.location) < BLAST_REACH &&
            vector_distance(box->location, memory->location) > BLAST_REACH)
            return *box;
    }
    return memory->enemy;
}

static void update_shooting(struct brain *brain, struct buffer *commands)
{
    const enum weakness weakness = brain->settings.weakness;
    const struct memory *const memory = &brain->memory;
    struct plan *const plan = &brain->plan;
    struct thing target = choose_target(memory);

    if (!label_is_set(&target.id) || plan->unseen_time == 0)
        plan->unseen_time = memory->time;
    if (weakness == WEAKNESS_TRIGGER && memory->time < plan->unseen_time + HESITATION)
        target = (struct thing){0};
    if (weakness == WEAKNESS_AIM)
        target.location = vector_advance(
            target.location, flat_sideways(flat_direction(memory->location, target.location)),
            AIM_ERROR);

    const bool is_new = !label_equal(&target.id, &plan->target.id) || plan->has_new_weapon;
    plan->target = target;
    plan->has_new_weapon = false;
    plan->aims_at_place = label_is_set(&target.id) &&
                          (weakness == WEAKNESS_AIM || !label_equal(&target.id, &memory->enemy.id));
    if (plan->aims_at_place) {
        line_start(commands, "SHOOT");
        line_vector(commands, "Location", target.location);
        line_end(commands);
    } else if (is_new && label_is_set(&target.id)) {
        buffer_printf(commands, "SHOOT {Target %s}\r\n", target.id.text);
    } else if (is_new) {
        line_whole(commands, "STOPSHOOT");
    }
}

static void circle_enemy(struct brain *brain, struct buffer *commands)
{
    struct memory *const memory = &brain->memory;
    const struct vector ahead = flat_direction(memory->location, memory->enemy.location);
    const double gap = flat_distance(memory->location, memory->enemy.location) - FIGHTING_RANGE;

    if (rng_below(&brain->rng, 4) == 0)
        brain->plan.circles_left = !brain->plan.circles_left;
    const struct vector aside = vector_advance(memory->location, flat_sideways(ahead),
                                               brain->plan.circles_left ? -200 : 200);
    move(brain, vector_advance(aside, ahead, fmin(gap, 200)), memory->enemy.location, commands);
    memory->path_size = 0;
}

static void turn_around(struct brain *brain, struct buffer *commands)
{
    buffer_append(commands, SPAN("STOP\r\nROTATE {Amount 32768}\r\n"));
    brain->plan.calm_from = brain->memory.time + CALM_AFTER;
}

/* Zero for an item that is no use now. A random factor keeps bots on different routes. */
static double item_score(struct brain *brain, size_t index)
{
    const struct memory *const memory = &brain->memory;
    const struct item *const item = &memory->level->items.items[index];
    const enum category category = level_category(memory->level, item->type);
    const double nearness = 1 / (1000 + vector_distance(memory->location, item->place));

    if (memory->time < brain->revisit_times.items[index])
        return 0;
    if (brain->plan.is_retreating)
        return category == CATEGORY_HEALTH ? nearness : 0;
    if (category == CATEGORY_WEAPON && memory->weapons.count < 2)
        return 4 * nearness * (1 + rng_fraction(&brain->rng));
    return rng_fraction(&brain->rng) / 2000;
}

static void ask_for_path(struct brain *brain, struct buffer *commands)
{
    const struct level *const level = brain->memory.level;
    size_t best = NO_INDEX;
    double best_appeal = -1;

    while (brain->revisit_times.count < level->items.count)
        ARRAY_PUSH(&brain->revisit_times, 0);
    for (size_t i = 0; i < level->items.count; i++) {
        const double appeal = item_score(brain, i);

        if (appeal > best_appeal) {
            best = i;
            best_appeal = appeal;
        }
    }
    if (best == NO_INDEX)
        return;
    brain->revisit_times.items[best] = brain->memory.time + REVISIT_AFTER;
    brain->plan.asked_until = brain->memory.time + PATH_PATIENCE;
    buffer_printf(commands, "GETPATH {Id Path%u}", ++brain->path_requests);
    line_vector(commands, "Location", level->items.items[best].place);
    line_end(commands);
}

/* The bot knows where to jump up, but not where to jump over. It tries once it makes no progress.
 */
static void get_unstuck(struct brain *brain, struct buffer *commands)
{
    const double seconds_stuck = brain->memory.time - brain->plan.last_progress_time;

    if (seconds_stuck >= JUMP_AFTER)
        buffer_append(commands, SPAN("JUMP\r\n"));
    if (seconds_stuck >= GIVE_UP_AFTER) {
        brain->memory.path_size = 0;
        brain->plan.last_progress_time = brain->memory.time;
    }
}

/* How the graph leads from this waypoint to the next. */
static enum passage passage_after(const struct memory *memory, size_t index)
{
    const struct waypoint *const path = memory->path;

    if (index + 1 >= memory->path_size || path[index].point == NO_INDEX)
        return PASSAGE_WALK;
    const size_t link = graph_link_between(memory->graph, path[index].point, path[index + 1].point);
    return link != NO_INDEX ? memory->graph->links.items[link].passage : PASSAGE_WALK;
}

/* A lift, a jump pad or a teleporter has been passed only when it has done its work. */
static bool has_passed(const struct memory *memory, size_t index)
{
    const struct waypoint *const waypoint = &memory->path[index];
    const enum passage passage = passage_after(memory, index);

    if (passage == PASSAGE_TELEPORT)
        return vector_is_near(memory->location, waypoint[1].location, WAYPOINT_REACH, SAME_STOREY);
    if (passage == PASSAGE_JUMP_PAD)
        return memory->location.z > waypoint->location.z + SAME_STOREY;
    if (passage == PASSAGE_LIFT && memory->level->points.items[waypoint->point].is_lift)
        return flat_distance(memory->location, waypoint->location) < WAYPOINT_REACH &&
               fabs(memory->location.z - waypoint[1].location.z) < LIFT_REACH;
    return vector_is_near(memory->location, waypoint->location, WAYPOINT_REACH, SAME_STOREY);
}

static void run_to_waypoint(struct brain *brain, struct buffer *commands)
{
    const struct memory *const memory = &brain->memory;
    const size_t index = brain->plan.waypoint;
    const struct vector place = memory->path[index].location;
    const enum passage onward = passage_after(memory, index);
    const bool runs_on = index + 1 < memory->path_size &&
                         (onward == PASSAGE_WALK || onward == PASSAGE_JUMP) &&
                         fabs(place.z - memory->location.z) < SAME_STOREY;

    move(brain, place, runs_on ? memory->path[index + 1].location : place, commands);
    if (index > 0 && passage_after(memory, index - 1) == PASSAGE_JUMP &&
        place.z > memory->location.z + STEP_HEIGHT &&
        flat_distance(memory->location, place) < TAKE_OFF)
        line_whole(commands, "JUMP {DoubleJump True}");
    get_unstuck(brain, commands);
}

static void travel(struct brain *brain, struct buffer *commands)
{
    const struct memory *const memory = &brain->memory;
    struct plan *const plan = &brain->plan;

    while (plan->waypoint < memory->path_size && has_passed(memory, plan->waypoint))
        plan->waypoint++;
    if (plan->waypoint < memory->path_size)
        run_to_waypoint(brain, commands);
    else if (memory->time >= plan->asked_until)
        ask_for_path(brain, commands);
}

static void think(struct brain *brain, struct buffer *commands)
{
    struct memory *const memory = &brain->memory;
    struct plan *const plan = &brain->plan;
    const bool is_hurt = memory->health < (double)brain->settings.retreat_below;
    const bool is_off_to_arm = memory->weapons.count == 1;

    if (flat_distance(memory->location, plan->last_progress) > STANDSTILL) {
        plan->last_progress = memory->location;
        plan->last_progress_time = memory->time;
    }
    if (is_hurt != plan->is_retreating) {
        plan->is_retreating = is_hurt;
        memory->path_size = 0;
    }
    if (brain->settings.weakness != WEAKNESS_WEAPON)
        choose_weapon(memory, commands);
    update_shooting(brain, commands);
    if (!is_hurt && !is_off_to_arm && label_is_set(&plan->target.id))
        circle_enemy(brain, commands);
    else if (!is_hurt && !is_off_to_arm && memory->was_ambushed && memory->time >= plan->calm_from)
        turn_around(brain, commands);
    else if (brain->settings.weakness == WEAKNESS_IDLE && fmod(memory->time, REST_EVERY) < REST)
        buffer_append(commands, SPAN("STOP\r\n"));
    else
        travel(brain, commands);
    memory->was_ambushed = false;
}

/* The name goes in too, so that bots started in the same instant still differ. */
static void seed_rng(struct brain *brain, int64_t unix_us)
{
    brain->rng.state = (uint64_t)unix_us;
    for (const char *letter = brain->settings.name; *letter != '\0'; letter++)
        brain->rng.state = rng_next(&brain->rng) + (uint8_t)*letter;
}

static void ping_when_due(struct brain *brain, int64_t unix_us, struct buffer *commands)
{
    if (unix_us < brain->next_ping_us)
        return;
    brain->next_ping_us = unix_us + PING_INTERVAL_US;
    buffer_append(commands, SPAN("PING\r\n"));
}

static void greet(struct brain *brain, struct span greeting, struct buffer *commands)
{
    struct span is_full;

    if (message_find(greeting, SPAN("ServerFull"), &is_full) && value_is_true(is_full))
        brain->refusal = "the server is full";
    else
        buffer_append(commands, SPAN("READY\r\n"));
}

static void note_leaver(const struct brain *brain, struct span line)
{
    struct span id;

    if (brain->settings.is_fragile && message_find(line, SPAN("Id"), &id) &&
        span_equal(id, span_of(brain->plan.target.id.text))) {
        fputs("sample-bot: my target is not among the players\n", stderr);
        abort();
    }
}

static void handle_line(struct brain *brain, struct span line, int64_t unix_us,
                        struct buffer *commands)
{
    const enum message_type type = message_type(line);

    memory_note(&brain->memory, type, line);
    switch (type) {
    case GB_HELLO_BOT:
        greet(brain, line, commands);
        break;
    case GB_PASSWORD:
        buffer_printf(commands, "PASSWORD {Password %s}\r\n",
                      brain->settings.password ? brain->settings.password : "");
        break;
    case GB_PASSWDWRONG:
        brain->refusal = "the server wants the right --password";
        break;
    case GB_EHS:
        buffer_printf(commands, "INIT {Name %s}%s\r\n", brain->settings.name,
                      brain->settings.is_blue ? " {Team 1}" : "");
        break;
    case GB_INITED:
        seed_rng(brain, unix_us);
        brain->next_ping_us = unix_us + PING_INTERVAL_US;
        break;
    case GB_SPW:
        brain->plan = (struct plan){0};
        break;
    case GB_CWP:
        brain->plan.has_new_weapon = label_is_set(&brain->plan.target.id);
        break;
    case GB_LEFT:
        note_leaver(brain, line);
        break;
    case GB_EPTH:
        brain->plan.waypoint = 0;
        brain->plan.asked_until = 0;
        break;
    case GB_END:
        think(brain, commands);
        ping_when_due(brain, unix_us, commands);
        break;
    default:
        break;
    }
}

void brain_receive(struct brain *brain, struct span bytes, int64_t unix_us, struct buffer *commands)
{
    for (struct span line; splitter_next(&brain->splitter, &bytes, &line);)
        handle_line(brain, line, unix_us, commands);
}
