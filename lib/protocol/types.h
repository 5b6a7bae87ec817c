/* The message and command types of every GameBots dialect that gbtape knows. */
#ifndef GBTAPE_PROTOCOL_TYPES_H
#define GBTAPE_PROTOCOL_TYPES_H

#include "lib/util/span.h"

/* clang-format off */
#define SERVER_TYPES(X) \
    /* Greeting and handshake */ \
    X(HELLO_BOT) X(HELLO_CONTROL_SERVER) X(HELLO_OBSERVER) X(PASSWORD) X(PASSWDOK) X(PASSWDWRONG) \
    X(SHS) X(EHS) X(NFO) X(SMUT) X(MUT) X(EMUT) X(SITC) X(ITC) X(EITC) X(SNAV) X(NAV) X(SNGP) \
    X(INGP) X(ENGP) X(ENAV) X(SMOV) X(MOV) X(EMOV) X(SINV) X(INV) X(EINV) X(SPLR) X(PLR) X(EPLR) \
    X(CONFCH) X(INITED) \
    /* Batches */ \
    X(BEG) X(END) X(SLF) X(UPD) X(PLS) X(TES) X(PRJ) X(FLG) X(BOM) X(DOM) X(ATR) X(VEH) X(GAM) \
    X(MYINV) X(HRN) X(HRP) X(ALIVE) \
    X(SMYINV) X(EMYINV) X(SPRJ) X(EPRJ) X(SVEH) X(EVEH) X(SFLG) X(EFLG) X(SBOM) X(EBOM) X(SDOM) \
    X(EDOM) \
    /* Events */ \
    X(SPW) X(DIE) X(KIL) X(DAM) X(HIT) X(IPK) X(AIN) X(CWP) X(WAL) X(FAL) X(BMP) X(SEE) X(ADG) \
    X(LAND) X(VCH) X(ZCF) X(ZCH) X(ZCB) X(VMS) X(VMT) X(THROWN) X(TEAMCHANGE) X(JOIN) X(LEFT) \
    X(PAUSED) X(RESUMED) X(GAMERESTART) X(MAPCHANGE) X(FIN) \
    /* Replies */ \
    X(SPTH) X(IPTH) X(EPTH) X(PTH) X(RCH) X(TRC) X(FTR) X(PONG) X(SMAP) X(IMAP) X(EMAP) \
    /* USARSim */ \
    X(SEN) X(STA) X(ASTA) X(MISSTA) X(GEO)

/* PASSWORD, which both sides send, is among the server's. */
#define COMMAND_TYPES(X) \
    X(READY) X(INIT) X(CONF) X(SETPASS) X(STARTPLRS) X(GETMAPS) X(GETPATH) X(CHECKREACH) X(TRACE) \
    X(FTRACE) X(PING) X(MOVE) X(CMOVE) X(RUNTO) X(STRAFE) X(DODGE) X(JUMP) X(STOP) X(TURNTO) \
    X(ROTATE) X(SHOOT) X(STOPSHOOT) X(CHANGEWEAPON) X(RESPAWN) X(MESSAGE) X(DRIVE) X(QUIT) \
    X(CONFGAME)

enum message_type {
    GB_UNKNOWN,
#define AS_ENUMERATOR(name) GB_##name,
    SERVER_TYPES(AS_ENUMERATOR)
    COMMAND_TYPES(AS_ENUMERATOR)
#undef AS_ENUMERATOR
    GB_TYPE_COUNT
};
/* clang-format on */

enum message_type message_type_named(struct span word);
const char *message_type_name(enum message_type type);
bool message_type_is_command(enum message_type type);

#endif
