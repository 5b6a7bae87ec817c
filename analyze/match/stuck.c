#include "analyze/match/stuck.h"

/* Three seconds, less what reads can be early or late. */
static const double SHORTEST_EPISODE = 2.98;

/* A stuck bot jitters and jumps, but stays within this cylinder. */
static const double JITTER_RADIUS = 30;
static const double JUMP_HEIGHT = 80;
static const double WALKING_SPEED = 100;

/*
 * A bot that is at its goal is not stuck. While it keeps repeating the order it has to be all but
 * on the spot; once it has let the order stand, nearby will do.
 */
static const double ARRIVAL_RADIUS = 35;
static const double NEARBY_RADIUS = 100;
static const double ARRIVAL_HEIGHT = 60;
static const double FRESH_ORDER = 1;

/* A little over a batch: the time that a bot takes to think of its next goal. */
static const double THINKING_TIME = 0.3;

struct detector {
    const struct match *match;
    const struct player *player;
    size_t orders_passed;
    const struct order *order;  /* in force, or NULL */
    const struct sample *first; /* of the present standstill, or NULL */
    struct vector aim;          /* of the order at its end */
};

static bool is_carried_out(const struct order *order, const struct sample *sample)
{
    const bool is_fresh = sample->at.game_time - order->at.game_time <= FRESH_ORDER;

    if (order->kind != ORDER_GO_TO)
        return order->kind == ORDER_STOP;
    if (!vector_is_known(order->last))
        return !is_fresh;
    const double radius = is_fresh ? ARRIVAL_RADIUS : NEARBY_RADIUS;
    return vector_is_near(sample->place, order->last, radius, fmax(radius, ARRIVAL_HEIGHT));
}

static void update_order(struct detector *detector, const struct sample *sample)
{
    const struct player *const player = detector->player;

    for (; detector->orders_passed < player->orders.count &&
           player->orders.items[detector->orders_passed].at.game_time <= sample->at.game_time;
         detector->orders_passed++)
        detector->order = &player->orders.items[detector->orders_passed];
    if (detector->order == NULL || !is_carried_out(detector->order, sample))
        return;

    /* A bot that goes on at once from a goal or a spawn is never without an order. */
    const struct order *const next = detector->order + 1;
    const bool goes_on = next < player->orders.items + player->orders.count &&
                         next->at.game_time <= sample->at.game_time + THINKING_TIME &&
                         !is_carried_out(next, sample);
    detector->order = goes_on ? next : NULL;
}

/* A standstill that a death or a STOP ended lasted until then, which is after its last sample. */
static double end_of_standstill(const struct player *player, const struct sample *last)
{
    const double next = last < &ARRAY_LAST(&player->track) ? last[1].at.game_time : INFINITY;
    const double latest = fmin(next, last->at.game_time + THINKING_TIME);

    for (size_t i = FACT_TIME_COUNT_UP_TO(&player->orders, last->at.game_time);
         i < player->orders.count && player->orders.items[i].at.game_time <= latest; i++)
        if (player->orders.items[i].kind == ORDER_STOP)
            return player->orders.items[i].at.game_time;
    return last->at.game_time;
}

/* Between this sample and the next. */
static bool is_walking(const struct sample *sample)
{
    const double seconds = sample[1].at.game_time - sample->at.game_time;

    return vector_distance(sample->place, sample[1].place) > WALKING_SPEED * seconds;
}

/* The steps in which the bot came to a stop, and got going again, do not count. */
static void end_standstill(struct detector *detector, const struct sample *last)
{
    const struct match *const match = detector->match;
    const struct sample *first = detector->first;

    detector->first = NULL;
    if (first == NULL ||
        last->at.game_time - first->at.game_time < SHORTEST_EPISODE - THINKING_TIME)
        return;
    const double start = first->at.game_time;
    const double end = last->at.game_time;
    while (first[1].at.game_time - start <= THINKING_TIME && is_walking(first))
        first++;
    while (end - last[-1].at.game_time <= THINKING_TIME && is_walking(last - 1))
        last--;
    const double seconds = end_of_standstill(detector->player, last) - first->at.game_time;
    if (seconds < SHORTEST_EPISODE)
        return;

    const size_t link = match->nav.graph
                            ? graph_link_under(match->nav.graph, first->place, detector->aim)
                            : NO_INDEX;
    FACTS_ADD(match->facts, "stuck", INTEGER(match->row_id), INTEGER(detector->player->row_id),
              WHEN(first->at), REAL(seconds), PLACE(first->place),
              ROW_ID(link != NO_INDEX ? match->nav.first_link_id + (int64_t)link : 0));
}

void stuck_store(const struct match *match, const struct player *player)
{
    struct detector detector = {.match = match, .player = player};

    for (size_t i = 0; i < player->track.count; i++) {
        struct sample *const sample = &player->track.items[i];

        update_order(&detector, sample);
        sample->is_under_orders = detector.order != NULL;
        if (detector.first != NULL &&
            (detector.order == NULL || sample->is_jump ||
             !vector_is_near(sample->place, detector.first->place, JITTER_RADIUS, JUMP_HEIGHT)))
            end_standstill(&detector, sample - 1);
        if (detector.order == NULL)
            continue;
        detector.aim = detector.order->first;
        if (detector.first == NULL)
            detector.first = sample;
    }
    if (detector.first != NULL)
        end_standstill(&detector, &ARRAY_LAST(&player->track));
}
