/* What the server ignored, and who cheated. */
#include "lib/protocol/vocabulary.h"
#include "tests/analyze/script.h"
#include "tests/support/arena.h"

#define OPENING                                                                                    \
    "0 1 + Ada\n0 1 S JOIN {Id Bob} {Name Bob}\n0 1 S AIN {Id Rifle}\n"                            \
    "1 1 @ Ada 0,0,0 {Weapon Rifle} {PrimaryAmmo 5}\n"
#define FINDINGS "SELECT rule, severity, count, message FROM findings"

static const struct {
    const char *rows;
    const char *found;
} cases[] = {
    {"2 1 C SHOT\n3 1 C SHOT {Alt True}\n",
     "unknown-command,error,2,\"the server has no command 'SHOT'; did you mean SHOOT?\""},
    {"2 1 C RUNTO {Target Bob}\n",
     "unknown-command,error,1,\"the server has no command 'RUNTO'; did you mean MOVE?\""},
    {"2 1 C CHANGEWEAPON {Weapon Rifle}\n",
     "unknown-attribute,error,1,\"CHANGEWEAPON has no attribute Weapon; did you mean Id?\"; "
     "missing-value,error,1,CHANGEWEAPON does nothing without Id"},
    {"2 1 C SHOOT {Traget Bob}\n",
     "unknown-attribute,error,1,\"SHOOT has no attribute Traget; did you mean Target?\""},
    {"2 1 C CHANGETEAM {Id Ada} {Team 1}\n",
     "unknown-attribute,note,1,CHANGETEAM has no attribute Id on a bot connection"},
    {"2 1 C MOVE {FirstLocation }\n",
     "missing-value,error,1,MOVE does nothing without FirstLocation"},
    {"2 1 C MOVE {FirstLocation (1,2,3)}\n",
     "malformed-value,error,1,\"MOVE's FirstLocation must be x,y,z\""},
    {"2 1 C SHOOT {Alt yes}\n", "malformed-value,error,1,SHOOT's Alt must be True or False"},
    {"2 1 C MOVE {FirstLocation 1,NaN,3}\n",
     "nan-value,note,1,MOVE's FirstLocation is NaN or infinite"},
    {"2 1 C SHOOT{Target Bob}\n2 1 C  SHOOT\n",
     "malformed-command,error,2,SHOOT is ignored unless its line starts with the type and a space"},
    {"2 1 C SHOOT {Target Bob\n", "malformed-command,error,1,SHOOT has a { that is never closed"},
    {"2 1 C CONF {invulnerable True}\n",
     "wrong-case,error,1,\"CONF ignores invulnerable; it must be spelled Invulnerable\""},
    {"2 1 C SHOOT {Target BOB}\n",
     "wrong-case,error,1,\"SHOOT's Target is in the wrong case; the server knows it as Bob\""},
    {"2 1 C KICK {Id Bob}\n",
     "wrong-connection,error,1,\"KICK is for a control connection, and is ignored on a bot one\""},
    {"2 1 C TURNTO {Target Cy}\n", "unknown-id,note,1,TURNTO's Target is an id that the server "
                                   "never named on this connection"},
    {"2 1 C TRACE {Id t} {To 1,2,3}\n3 1 @ Ada 0,0,0\n4 1 @ Ada 0,0,0\n4 1 C TRACE {Id late} {To "
     "1,2,3}\n",
     "unanswered-request,note,1,TRACE got no reply"},
    {"2 1 C GETPATH {Id p} {Location 1,2,3}\n2 1 S SPTH {MessageId p}\n2 1 S EPTH\n",
     "empty-path,note,1,GETPATH got a path with no points"},
    {"2 1 @ Ada 0,0,0 {Weapon Rifle} {PrimaryAmmo 0}\n2 1 C SHOOT\n3 1 S IPK {Id Box}\n3 1 C "
     "SHOOT\n",
     "no-ammo,note,1,SHOOT while the weapon in hand has too little ammo"},
    {"2 1 @ Ada 0,0,0 {Weapon M.LinkGun} {PrimaryAmmo 1} {SecondaryAmmo 1}\n2 1 C SHOOT\n"
     "2 1 C SHOOT {Alt True}\n",
     "no-ammo,note,1,SHOOT while the weapon in hand has too little ammo"},
    {"2 1 @ Ada 0,0,0 {Weapon M.AssaultRifle} {PrimaryAmmo 9} {SecondaryAmmo 0}\n2 1 C SHOOT\n"
     "2 1 C SHOOT {Alt True}\n",
     "no-ammo,note,1,SHOOT while the weapon in hand has too little ammo"},
    {"2 1 C MOVE {FirstLocation  1,2,3}\n2 1 C MOVE {FirstLocation 1,2,3 }\n"
     "2 1 C MOVE {FirstLocation 1,2, 3}\n2 1 C MOVE {FirstLocation 1, 2, 3}\n",
     "malformed-value,error,3,\"MOVE's FirstLocation is misread, because of a stray space\""},
    {"2 1 C MESSAGE {Text a {b} c} {Global True}\n",
     "malformed-value,error,1,\"MESSAGE has a { inside a value; the server can lose all that "
     "follows it\""},
    {"2 1 C ROTATE {Amount 9} {Axis vertical}\n2 1 C ROTATE {Amount 9} {Axis Vertical}\n",
     "wrong-case,error,1,ROTATE turns sideways unless its Axis is spelled Vertical"},
    {"2 1 C CONF {VisionTime 0.01}\n2 1 C CONF {VisionTime 250}\n2 1 C CONF {VisionTime 2}\n",
     "out-of-range,error,2,CONF's VisionTime is ignored unless it is from 0.05 to 2"},
    {"2 1 C CONF {SpeedMultiplier 3}\n",
     "out-of-range,note,1,CONF's SpeedMultiplier is ignored unless it is from 0.1 to 2; "
     "advantage,note,1,CONF's SpeedMultiplier makes the bot faster than others"},
    {"2 1 C TURNTO\n", "missing-value,error,1,\"TURNTO needs Target, Location or Rotation\""},
    {"2 1 C CHANGETEAM\n", "missing-value,error,1,CHANGETEAM needs Team"},
    {"2 1 C ADDRAY {Id r}\n2 1 C ADDRAY {Id Default}\n",
     "missing-value,error,1,ADDRAY needs Length"},
    {"2 1 S NFO {Level DM-Test} {Gametype BotDeathMatch}\n2 1 C MESSAGE {Text hi}\n"
     "2 1 C MESSAGE {Text hi} {Global True}\n2 1 C MESSAGE {Text hi} {FadeOut 2}\n",
     "missing-value,error,1,\"in a deathmatch, nobody gets a MESSAGE without Global or Id\""},
    {"2 1 C INIT {Name Again}\n", "wrong-order,error,1,INIT is ignored once the bot has joined"},
    {"2 2 S HELLO_BOT\n2 2 C CONF {Name Bo}\n2 2 C JUMP\n2 2 C INIT\n2 2 C JUMP\n",
     "wrong-order,error,1,JUMP is ignored before INIT"},
    {"2 2 S HELLO_CONTROL_SERVER\n2 2 C RESPAWN\n2 2 C SETGAMESPEED {Speed 100}\n",
     "missing-value,error,1,RESPAWN needs Id; "
     "out-of-range,error,1,SETGAMESPEED's Speed is ignored unless it is from 0.01 to 50"},
    {"2 1 C ACT {Name walk} {Loop true}\n",
     "unknown-attribute,note,1,\"ACT runs without its Loop, which this server does not have\""},
    {"2 1 C JUMP {Force 340.0f}\n2 2 S HELLO_OBSERVER\n2 2 S PLR {Id Bob}\n2 2 C INIT {Id bob}\n",
     ""},
    {"1 1 C DODGE {Direction 1,0,0}\n1.25 1 @ Ada 0,0,0\n1.3 1 C DODGE {Direction 1,0,0}\n"
     "3 1 @ Ada 0,0,0\n3 1 C DODGE {Direction 1,0,0}\n",
     "dodge-too-soon,note,1,DODGE is ignored within a second of the last"},
    {"2 1 C addinv {Type Redeemer}\n", "cheat,error,1,ADDINV is a cheat: it gives the bot an item"},
    {"2 1 C CHATTR {Health 199}\n",
     "cheat,error,1,CHATTR is a cheat: it sets health or adrenaline"},
    {"2 1 C CONF {Invulnerable true}\n2 1 C CONF {Invulnerable False}\n",
     "cheat,error,1,CONF {Invulnerable True} is a cheat: the bot takes no damage"},
    {"2 1 C CONF {SpeedMultiplier 2}\n2 1 C CONF {SpeedMultiplier 1.0}\n",
     "advantage,note,1,CONF's SpeedMultiplier makes the bot faster than others"},
    {"2 1 C RESPAWN\n2 1 C RESPAWN {StartLocation 1,2,3}\n",
     "advantage,note,1,RESPAWN with a StartLocation chooses where the bot appears"},
    /* A mod may know it. */
    {"2 1 C GRAPPLE\n3 1 S HOOK {Id Rope}\n",
     "unknown-command,note,1,the server has no command 'GRAPPLE'"},
    {"2 1 C move {firstlocation 1.0E-4 -0.0 3} {FocusTarget Bob}\n2 1 C CHANGEWEAPON {Id Best}\n"
     "2 1 C CHANGEWEAPON {Id Rifle}\n2 1 C TURNTO {x 1} {y 2} {z 3}\n2 1 C SHOOT {Alt 1}\n"
     "2 1 C MESSAGE {Text brace} {Global true}\n2 1 C GETPATH {Id p} {Location 1,2,3}\n"
     "2 1 S SPTH {MessageId p}\n2 1 S IPTH {RouteId A}\n2 1 S EPTH\n9 1 @ Ada 0,0,0\n",
     ""},
};

TEST_EACH(each_rule_finds_its_fault_and_no_other, index, COUNT_OF(cases))
{
    play(format(OPENING "%s", cases[index].rows));
    assert_answer(FINDINGS, cases[index].found);
    expect_status(GBTAPE("lint", TAPE), strstr(cases[index].found, ",error,") != NULL);
}

TEST(a_finding_has_its_first_line_and_a_moment_that_cat_takes)
{
    play(OPENING "2.0009 1 C SHOT {Alt True}\n3 1 S GAMERESTART {Finished True}\n4 1 C SHOT\n");
    ck_assert_str_eq(expect_status(GBTAPE("lint", TAPE), 1).out,
                     "error: " TAPE " connection 1 (Ada): the server has no command 'SHOT'; did "
                     "you mean SHOOT? [unknown-command]\n"
                     "  2 times, first at 2.000: SHOT {Alt True}\n1 error, 0 notes\n");
    assert_contains(GBTAPE_OK("cat", TAPE, "--from", "2.000"), "SHOT {Alt True}");
    assert_contains(GBTAPE("lint", TAPE, "--format", "json").out,
                    "\"connection\": 1, \"player\": \"Ada\", \"rule\": \"unknown-command\", "
                    "\"severity\": \"error\", \"count\": 2, \"tape_time\": 2.0009, "
                    "\"example\": \"SHOT {Alt True}\"");
    assert_contains(GBTAPE_OK("stats", TAPE), "did you mean SHOOT?");
}

TEST(rules_can_be_switched_off)
{
    play(OPENING "2 1 C SHOT\n2 1 C ADDINV {Type Redeemer}\n");
    expect_status(GBTAPE("lint", TAPE, "--ignore", "cheat"), 1);
    ck_assert_str_eq(GBTAPE_OK("lint", TAPE, "--ignore", "cheat,unknown-command"),
                     "0 errors, 0 notes\n");
    assert_contains(expect_status(GBTAPE("lint", TAPE, "--ignore", "cheats"), 2).err,
                    "no rule 'cheats'");
}

TEST(an_older_dialect_is_not_judged_by_this_vocabulary)
{
    play("0 1 S NFO {Level DM-Old}\n0 1 C INIT {Name Ada}\n1 1 C RUNTO {Target Door}\n");
    ck_assert_str_eq(GBTAPE_OK("lint", TAPE), "0 errors, 0 notes\n");
}

TEST(capture_warns_once_and_a_bot_that_never_played_is_linted_too)
{
    const char *const bot = "exec 3<>/dev/tcp/127.0.0.1/$GBTAPE_PORT; read -r _ <&3; "
                            "printf 'SHOT\\r\\nSHOT\\r\\nADDINV {Type A}\\r\\nREADY\\n' >&3";
    const char *const log = RECORD("--ignore", "cheat", "--", "bash", "-c", bot).err;

    ck_assert_uint_eq(count_occurrences(log, "did you mean SHOOT?"), 1);
    assert_lacks(log, "is a cheat");
    assert_contains(expect_status(GBTAPE("lint", "t.db"), 1).out, "[bare-lf]");
}

TEST(the_vocabulary_has_each_command_of_the_server)
{
    size_t commands = 0;

    for (enum message_type type = GB_UNKNOWN; type < GB_TYPE_COUNT; type++)
        commands += vocabulary_find(SIDE_CLIENT, type, ON_ALL) != NULL;
    ck_assert_uint_eq(commands, 76);
}
