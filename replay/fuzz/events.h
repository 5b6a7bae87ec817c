/* Things that can happen in a game, spelled as GameBots2004 does, with their consequences. */
#ifndef GBTAPE_REPLAY_FUZZ_EVENTS_H
#define GBTAPE_REPLAY_FUZZ_EVENTS_H

#include "replay/fuzz/insertion_point.h"

void event_hurt(struct scene *scene);
void event_kill_bot(struct scene *scene);
void event_remove_enemy(struct scene *scene);
void event_kill_enemy(struct scene *scene);
void event_destroy_vehicle(struct scene *scene);
void event_add_stranger(struct scene *scene);
void event_add_spectator(struct scene *scene);
void event_send_chat(struct scene *scene);
void event_take_item(struct scene *scene);
void event_drop_item(struct scene *scene);
void event_empty_weapon(struct scene *scene);
void event_pause(struct scene *scene);
void event_restart(struct scene *scene);
void event_finish(struct scene *scene);
void event_change_map(struct scene *scene);

#endif
