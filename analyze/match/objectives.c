#include "analyze/match/objectives.h"

#include "analyze/match/players.h"

/* A player this near a thing when it changed is taken to have touched it. */
static const double TOUCH_DISTANCE = 200;

static const char *const kind_names[] = {"flag", "ball", "domination point"};

struct event {
    const struct objective_report *report;
    const char *name;
    double team;
    const struct player *player;
};

struct objective {
    enum objective_state state;
    double team;
    struct vector place; /* where it was last seen in this state */
    const struct player *holder;
    size_t take; /* the event in which its holder took it, or NO_INDEX */
};

struct history {
    const struct match *match;
    ARRAY(struct objective) objectives;
    struct lookup by_id;
    ARRAY(struct event) events;
};

/* Of two teams, it is the other that carries a flag. */
static void add_carrier_event(struct history *history, const struct objective_report *report,
                              const char *name, const struct player *holder)
{
    const bool is_of_two = report->team == 0 || report->team == 1;

    ARRAY_PUSH(&history->events,
               (struct event){report, name, is_of_two ? 1 - report->team : NAN, holder});
}

static void add_touch_event(struct history *history, const struct objective_report *report,
                            const char *name, struct vector place)
{
    const struct player *const player =
        isnan(report->team) ? NULL
                            : match_player_near(history->match, place, report->at.game_time,
                                                TOUCH_DISTANCE, report->team);

    ARRAY_PUSH(&history->events, (struct event){report, name, report->team, player});
}

static void follow_carried_thing(struct history *history, struct objective *thing,
                                 const struct objective_report *report)
{
    const struct player *const holder = match_player(history->match, report->holder);
    const bool was_held = thing->state == STATE_HELD;
    const bool is_held = report->state == STATE_HELD;
    const bool is_passed_on =
        was_held && is_held && holder != NULL && thing->holder != NULL && holder != thing->holder;

    if (was_held && (!is_held || is_passed_on))
        add_carrier_event(history, report, report->state == STATE_HOME ? "capture" : "drop",
                          thing->holder);
    if (thing->state == STATE_DROPPED && report->state == STATE_HOME)
        add_touch_event(history, report, "return", thing->place);
    if (is_held && (!was_held || is_passed_on)) {
        thing->holder = NULL;
        thing->take = history->events.count;
        add_carrier_event(history, report, "take", NULL);
    }

    /* The holder is named only once somebody sees it. */
    if (is_held && holder != NULL) {
        thing->holder = holder;
        if (thing->take != NO_INDEX)
            history->events.items[thing->take].player = holder;
    }
}

static void follow(struct history *history, const struct objective_report *report)
{
    const size_t index = lookup_add(&history->by_id, key_of(report->id), history->objectives.count);

    if (index >= history->objectives.count)
        ARRAY_PUSH(&history->objectives,
                   (struct objective){report->state, report->team, NOWHERE, NULL, NO_INDEX});
    struct objective *const thing = &history->objectives.items[index];
    const bool has_changed =
        report->state != thing->state || islessgreater(report->team, thing->team);

    if (report->kind != OBJECTIVE_POINT)
        follow_carried_thing(history, thing, report);
    else if (has_changed)
        add_touch_event(history, report, report->state == STATE_HELD ? "capture" : "neutral",
                        report->place);
    if (has_changed || vector_is_known(report->place))
        thing->place = report->place;
    thing->state = report->state;
    thing->team = report->team;
}

static void store_event(const struct match *match, const struct event *event)
{
    const struct objective_report *const report = event->report;
    const bool needs_team = isnan(event->team) && event->player != NULL;

    FACTS_ADD(match->facts, "objectives", INTEGER(match->row_id), WHEN(report->at),
              TEXT(kind_names[report->kind]), TEXT(report->id), TEXT(event->name),
              REAL(needs_team ? player_team(event->player, report->at.game_time) : event->team),
              ROW_ID(player_row_id(event->player)));
}

void objectives_store(const struct match *match)
{
    struct history history = {.match = match};
    ARRAY(struct objective_report) reports = {0};

    for (size_t i = 0; i < match->witnesses.count; i++)
        for (size_t k = 0; k < match->witnesses.items[i]->objectives.count; k++)
            ARRAY_PUSH(&reports, match->witnesses.items[i]->objectives.items[k]);
    FACT_TIME_SORT(&reports);
    for (size_t i = 0; i < reports.count; i++)
        follow(&history, &reports.items[i]);
    for (size_t i = 0; i < history.events.count; i++)
        store_event(match, &history.events.items[i]);
    free(reports.items);
    free(history.objectives.items);
    free(history.events.items);
    lookup_free(&history.by_id);
}
