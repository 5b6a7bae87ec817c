/* Reads damage and deaths. */
#include "analyze/read/handlers.h"

#include "analyze/read/people.h"

/* A hit and the death that it caused are sent together. */
static bool is_together(struct fact_time a, struct fact_time b)
{
    return a.ticks == b.ticks && llabs(a.tape_us - b.tape_us) <= 40 * MILLISECOND;
}

static const struct game_class *damage_type(struct fact_reader *reader)
{
    if (span_starts_with(typed_text(reader->typed, ATTR_DamageType), SPAN("UTDmgType_")))
        reader->facts->dialect_hints |= HINT_UT3_CLASSES;
    return reader_class(reader, ATTR_DamageType);
}

static struct damage_report make_damage_report(struct fact_reader *reader,
                                               enum attribute_name other)
{
    struct damage_report report = {
        .at = reader_now(reader),
        .other = people_add_player(reader, other),
        .type = damage_type(reader),
        .damage = typed_integer(reader->typed, ATTR_Damage),
        .overkill = NAN,
    };

    report.is_world = report.type != NULL && report.type->is_world;
    return report;
}

bool read_damage(struct fact_reader *reader)
{
    struct damage_report report = make_damage_report(reader, ATTR_Instigator);

    if (isnan(report.damage))
        return false;
    /* With friendly fire off, a team-mate's hit is reported with no damage. */
    if (report.damage == 0)
        return true;
    report.is_world |= typed_is_true(reader->typed, ATTR_CausedByWorld);
    reader->health -= report.damage;
    ARRAY_PUSH(&reader->facts->taken, report);
    return true;
}

/* UT3 sends the killing HIT after the KIL, and with no victim. Others send it before. */
static void mark_fatal_hit(const struct connection_facts *facts)
{
    if (facts->dealt.count == 0 || facts->deaths.count == 0)
        return;
    struct damage_report *const hit = &ARRAY_LAST(&facts->dealt);
    const struct death_report *const death = &ARRAY_LAST(&facts->deaths);
    if (death->victim != NULL && death->killer == facts->self && is_together(hit->at, death->at) &&
        (hit->other == NULL || hit->other == death->victim)) {
        hit->other = death->victim;
        hit->is_fatal = true;
    }
}

bool read_hit(struct fact_reader *reader)
{
    const struct damage_report report = make_damage_report(reader, ATTR_Id);

    if (isnan(report.damage))
        return false;
    reader->facts->dialect_hints |= HINT_HITS;
    if (report.damage == 0) {
        ARRAY_PUSH(&reader->facts->harmless, report);
        return true;
    }
    ARRAY_PUSH(&reader->facts->dealt, report);
    if (value_is_none(typed_text(reader->typed, ATTR_Id)))
        mark_fatal_hit(reader->facts);
    return true;
}

static void add_death(struct fact_reader *reader, const char *victim)
{
    const struct death_report death = {
        .at = reader_now(reader),
        .victim = victim,
        .killer = people_add_player(reader, ATTR_Killer),
        .type = damage_type(reader),
    };

    ARRAY_PUSH(&reader->facts->deaths, death);
}

bool read_death(struct fact_reader *reader)
{
    struct connection_facts *const facts = reader->facts;
    struct damage_report *const report = facts->taken.count > 0 ? &ARRAY_LAST(&facts->taken) : NULL;

    add_death(reader, NULL);
    if (report != NULL && is_together(report->at, reader_now(reader))) {
        report->is_fatal = true;
        if (!isnan(reader->health))
            report->overkill = fmax(0, fmin(-reader->health, report->damage));
    }
    reader->is_alive = false;
    reader->health = NAN;
    return read_stop(reader);
}

/* A KIL with the id None is a destroyed vehicle. */
bool read_kill(struct fact_reader *reader)
{
    const char *const victim = people_add_player(reader, ATTR_Id);

    if (victim != NULL) {
        add_death(reader, victim);
        mark_fatal_hit(reader->facts);
    }
    return typed_has(reader->typed, ATTR_Id);
}
