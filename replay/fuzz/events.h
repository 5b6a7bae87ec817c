/* Things that can happen in a game, spelled as GameBots2004 does, with their consequences. */
#ifndef GBTAPE_REPLAY_FUZZ_EVENTS_H
#define GBTAPE_REPLAY_FUZZ_EVENTS_H

#include "replay/fuzz/insertion_point.h"

void event_hurt(struct insertion_point *point);
void event_kill_bot(struct insertion_point *point);
void event_remove_enemy(struct insertion_point *point);
void event_kill_enemy(struct insertion_point *point);
void event_destroy_vehicle(struct insertion_point *point);
void event_add_stranger(struct insertion_point *point);
void event_add_spectator(struct insertion_point *point);
void event_send_chat(struct insertion_point *point);
void event_take_item(struct insertion_point *point);
void event_drop_item(struct insertion_point *point);
void event_empty_weapon(struct insertion_point *point);
void event_pause(struct insertion_point *point);
void event_restart(struct insertion_point *point);
void event_finish(struct insertion_point *point);
void event_change_map(struct insertion_point *point);

#endif
