/*
 * The line handlers. Each reads `reader->line`, which is of a type that dispatch.c lists it for,
 * and returns false if the line lacks something that its type must have.
 */
#ifndef GBTAPE_ANALYZE_READ_HANDLERS_H
#define GBTAPE_ANALYZE_READ_HANDLERS_H

#include "analyze/read/reader.h"

/* handshake.c */
bool read_game_info(struct fact_reader *reader);
bool read_level_line(struct fact_reader *reader);
bool read_nav_point(struct fact_reader *reader);
bool read_item_or_mover(struct fact_reader *reader);

/* match_time.c */
bool read_time(struct fact_reader *reader);
bool read_batch_start(struct fact_reader *reader);
bool read_batch_end(struct fact_reader *reader);
bool read_greeting(struct fact_reader *reader);
bool read_restart(struct fact_reader *reader);
bool read_map_change(struct fact_reader *reader);
bool read_finish(struct fact_reader *reader);
bool read_quit(struct fact_reader *reader);
bool read_speed_change(struct fact_reader *reader);
bool read_pause(struct fact_reader *reader);

/* self.c */
bool read_spawn(struct fact_reader *reader);
bool read_self(struct fact_reader *reader);
bool read_location_update(struct fact_reader *reader);
bool read_sensor(struct fact_reader *reader);
bool read_weapon_change(struct fact_reader *reader);
bool read_pickup(struct fact_reader *reader);
bool read_inventory(struct fact_reader *reader);
bool read_wall(struct fact_reader *reader);
bool read_fall(struct fact_reader *reader);
bool read_move(struct fact_reader *reader);
bool read_keep_moving(struct fact_reader *reader);
bool read_trigger(struct fact_reader *reader);
bool read_stop(struct fact_reader *reader);

/* people.c */
bool read_init(struct fact_reader *reader);
bool read_inited(struct fact_reader *reader);
bool read_join(struct fact_reader *reader);
bool read_departure(struct fact_reader *reader);
bool read_player(struct fact_reader *reader);
bool read_player_score(struct fact_reader *reader);
bool read_team_score(struct fact_reader *reader);
bool read_game_status(struct fact_reader *reader);

/* combat.c */
bool read_damage(struct fact_reader *reader);
bool read_hit(struct fact_reader *reader);
bool read_death(struct fact_reader *reader);
bool read_kill(struct fact_reader *reader);

/* objects.c */
bool read_flag(struct fact_reader *reader);
bool read_ball(struct fact_reader *reader);
bool read_domination_point(struct fact_reader *reader);
bool read_nav_point_in_view(struct fact_reader *reader);
bool read_projectile(struct fact_reader *reader);

#endif
