/* Whether a tape is finished, is still growing, or was left by a killed recorder. */
#ifndef GBTAPE_TAPE_READ_TAPE_STATE_H
#define GBTAPE_TAPE_READ_TAPE_STATE_H

enum tape_state { TAPE_CLOSED, TAPE_RECORDING, TAPE_UNCLOSED };

#endif
