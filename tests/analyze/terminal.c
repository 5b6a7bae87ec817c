/* No control byte of a file's name, or of the wire, reaches the terminal. */
#include "tests/analyze/script.h"
#include "tests/support/process.h"

#define NAME "a\x1b[2J\xc2\x9b.db"
#define ABSENT "b\x1b[2J\xc2\x9b.db"
#define WIRE "\\x1b[2J\xc2\x9b"

static const char *const commands[][8] = {
    {"stats", NAME, NAME, "--section=all"},
    {"stats", NAME, NAME, "--section=all", "--format=json"},
    {"stats", NAME, NAME, "--section=results", "--format=csv"},
    {"stats", NAME, NAME, "--require", "name = '\x1b'", "--junit=/dev/stdout"},
    {"stats", NAME, "--compare", "A\x1b[2J\xc2\x9b@a\x1b*", "--compare", "B"},
    {"stats", NAME, "--follow"},
    {"stats", NAME, "--player", ABSENT},
    {"stats", NAME, "--roster", ABSENT},
    {"stats", ABSENT},
    {"lint", NAME},
    {"lint", NAME, "--format=json"},
    {"sql", NAME, "SELECT *, tape AS '\x1b' FROM lines; SELECT * FROM matches, players"},
    {"sql", NAME, "SELECT *, tape AS '\x1b' FROM lines", "--format=csv"},
    {"sql", NAME, "SELECT *, tape AS '\x1b' FROM lines", "--format=json"},
    {"sql", NAME, "SELECT \x1b"},
    {"report", NAME, "-o", ABSENT},
    {"report", NAME, "-o", "-"},
    {"import", ABSENT, NAME},
    {"import", NAME, ABSENT},
};

TEST_EACH(names_and_lines_come_out_escaped, i, COUNT_OF(commands))
{
    const char *const *const words = commands[i];

    play_to(NAME, format("0 1 + A" WIRE "\n0 2 + B\n0 1 S MUT {Name " WIRE "}\n%s%s"
                         "1 1 C " WIRE "\n1 1 C MOVE {" WIRE " 1}\n1 1 S " WIRE "\n"
                         "1 1 S IPK {Type " WIRE "}\n2 1 S DIE {Killer B} {DamageType " WIRE "}\n"
                         "20 1 S FIN\n20 2 S FIN\n",
                         stand(0, 20, 1, "A" WIRE, "0,0,0 {Name A [" WIRE "]} {Weapon " WIRE "}"),
                         stand(0, 20, 2, "B", "0,0,0")));

    const struct outcome outcome =
        GBTAPE(words[0], words[1], words[2], words[3], words[4], words[5], words[6]);
    const char *const text = format("%s%s", outcome.out, outcome.err);

    ck_assert_str_ne(text, "");
    assert_lacks(text, "\x1b");
    assert_lacks(text, "\xc2\x9b");
}
