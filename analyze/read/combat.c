#include "analyze/read/combat.h"

#include "analyze/read/people.h"
#include "analyze/read/self.h"

/* A blow and the death that it caused are sent together. */
static bool is_together(struct fact_time a, struct fact_time b)
{
    return a.ticks == b.ticks && llabs(a.tape_us - b.tape_us) <= 40 * MILLISECOND;
}

static const struct game_class *damage_type(struct reader *reader, struct span value)
{
    if (span_starts_with(value, SPAN("UTDmgType_")))
        reader->witness->signs |= SIGN_UT3_CLASSES;
    return names_class(reader->names, value);
}

static struct blow make_blow(struct reader *reader, struct span damage, struct span type,
                             struct span other)
{
    struct blow blow = {
        .at = reader_now(reader),
        .other = people_add_player(reader, other),
        .type = damage_type(reader, type),
        .damage = field_integer(damage),
        .overkill = NAN,
    };

    blow.is_world = blow.type != NULL && blow.type->is_world;
    return blow;
}

bool read_damage(struct reader *reader)
{
    enum { DAMAGE, TYPE, BY_WORLD, INSTIGATOR };
    FIELDS(field, reader, SPAN("Damage"), SPAN("DamageType"), SPAN("CausedByWorld"),
           SPAN("Instigator"));
    struct blow blow = make_blow(reader, field[DAMAGE], field[TYPE], field[INSTIGATOR]);

    if (isnan(blow.damage))
        return false;
    blow.is_world |= value_is_true(field[BY_WORLD]);
    reader->health -= blow.damage;
    ARRAY_PUSH(&reader->witness->taken, blow);
    return true;
}

/* UT3 sends the killing HIT after the KIL, and with no victim. Others send it before. */
static void mark_fatal_hit(const struct witness *witness)
{
    if (witness->dealt.count == 0 || witness->deaths.count == 0)
        return;
    struct blow *const hit = &ARRAY_LAST(&witness->dealt);
    const struct death_report *const death = &ARRAY_LAST(&witness->deaths);
    if (death->victim != NULL && death->killer == witness->self &&
        is_together(hit->at, death->at) && (hit->other == NULL || hit->other == death->victim)) {
        hit->other = death->victim;
        hit->is_fatal = true;
    }
}

bool read_hit(struct reader *reader)
{
    enum { ID, DAMAGE, TYPE };
    FIELDS(field, reader, SPAN("Id"), SPAN("Damage"), SPAN("DamageType"));
    const struct blow blow = make_blow(reader, field[DAMAGE], field[TYPE], field[ID]);

    if (isnan(blow.damage))
        return false;
    reader->witness->signs |= SIGN_HITS;
    ARRAY_PUSH(&reader->witness->dealt, blow);
    if (blow.other == NULL)
        mark_fatal_hit(reader->witness);
    return true;
}

static void add_death(struct reader *reader, const char *victim)
{
    enum { KILLER, TYPE };
    FIELDS(field, reader, SPAN("Killer"), SPAN("DamageType"));
    const struct death_report death = {
        .at = reader_now(reader),
        .victim = victim,
        .killer = people_add_player(reader, field[KILLER]),
        .type = damage_type(reader, field[TYPE]),
    };

    ARRAY_PUSH(&reader->witness->deaths, death);
}

bool read_death(struct reader *reader)
{
    struct witness *const witness = reader->witness;
    struct blow *const blow = witness->taken.count > 0 ? &ARRAY_LAST(&witness->taken) : NULL;

    add_death(reader, NULL);
    if (blow != NULL && is_together(blow->at, reader_now(reader))) {
        blow->is_fatal = true;
        if (!isnan(reader->health))
            blow->overkill = fmax(0, fmin(-reader->health, blow->damage));
    }
    reader->is_alive = false;
    reader->health = NAN;
    return read_stop(reader);
}

/* A KIL with the id None is a destroyed vehicle. */
bool read_kill(struct reader *reader)
{
    FIELDS(id, reader, SPAN("Id"));
    const char *const victim = people_add_player(reader, id[0]);

    if (victim != NULL) {
        add_death(reader, victim);
        mark_fatal_hit(reader->witness);
    }
    return id[0].data != NULL;
}
