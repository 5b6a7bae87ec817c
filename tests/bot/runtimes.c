/* A bot that starts without gbtape starts with it, and where control is lost the cause is named. */
#include <sys/stat.h>

#include "tests/support/arena.h"
#include "tests/support/story.h"

#define ANSWERS "HELLO_BOT=READY;PASSWORD=PASSWORD {Password sesame};EHS=INIT {Name Bot}"

/* Each turns at random and by the clock, after a nap. */
static const char *const scripts[][3] = {
    {"perl", "-e",
     "use IO::Socket; my %answers = split /[=;]/, '" ANSWERS "';"
     "my $game = IO::Socket::INET->new(\"$ENV{GBTAPE_HOST}:$ENV{GBTAPE_PORT}\");"
     "while (<$game>) { my ($type) = split;"
     "  print $game \"$answers{$type}\\r\\n\" if $answers{$type}; next if $type ne 'END';"
     "  select undef, undef, undef, 0.002;"
     "  printf $game \"ROTATE {Amount %d}\\r\\n\", rand(60000) + time % 1000 }"},
    {"ruby", "-e",
     "require 'socket'; answers = '" ANSWERS "'.split(';').to_h { |pair| pair.split('=') };"
     "game = TCPSocket.new(ENV['GBTAPE_HOST'], ENV['GBTAPE_PORT']);"
     "game.each_line { |line| type = line.split[0];"
     "  game.write(answers[type] + \"\\r\\n\") if answers[type]; next if type != 'END';"
     "  sleep 0.002; game.write(\"ROTATE {Amount #{rand(60000) + Time.now.usec % 1000}}\\r\\n\") "
     "}"},
    {"php", "-r",
     "parse_str(strtr('" ANSWERS "', ';', '&'), $answers);"
     "$game = fsockopen(getenv('GBTAPE_HOST'), getenv('GBTAPE_PORT'));"
     "while ($line = fgets($game)) { $type = strtok($line, \" \\r\\n\");"
     "  if (isset($answers[$type])) fwrite($game, \"$answers[$type]\\r\\n\");"
     "  if ($type != 'END') continue; usleep(2000);"
     "  fprintf($game, \"ROTATE {Amount %d}\\r\\n\", mt_rand(0, 60000) + hrtime(true) % 1000); }"},
    {"mono", "--", "Bot.exe"},
};

#define CSHARP_BOT                                                                                 \
    "using System; using System.IO; class Bot { static void Main() {"                              \
    "  var game = new System.Net.Sockets.TcpClient(\"127.0.0.1\","                                 \
    "    int.Parse(Environment.GetEnvironmentVariable(\"GBTAPE_PORT\"))).GetStream();"             \
    "  var lines = new StreamReader(game); var random = new Random();"                             \
    "  var output = new StreamWriter(game) { AutoFlush = true, NewLine = \"\\r\\n\" };"            \
    "  try { for (string line; (line = lines.ReadLine()) != null;) {"                              \
    "    foreach (var pair in \"" ANSWERS "\".Split(';'))"                                         \
    "      if (pair.Split('=')[0] == line.Split(' ')[0]) output.WriteLine(pair.Split('=')[1]);"    \
    "    if (!line.StartsWith(\"END \")) continue; System.Threading.Thread.Sleep(2);"              \
    "    output.WriteLine(\"ROTATE {Amount \" + random.Next(60000) + \"}\"); } }"                  \
    "  catch (IOException) {} } }"

TEST_EACH(a_bot_in_each_of_debian_s_runtimes_plays_and_repeats, index, COUNT_OF(scripts))
{
    const char *const *const words = scripts[index];

    write_file("Bot.cs", SPAN(CSHARP_BOT));
    if (strcmp(words[0], "mono") == 0)
        expect_status(RUN("mcs", "Bot.cs"), 0);
    expect_status(RECORD("--", words[0], words[1], words[2]), 0);
    ck_assert_uint_gt(count_occurrences(GBTAPE_OK("cat", "t.db"), "C\tROTATE"), 5);
    CHECK(0, "t.db", "--repeat", "2", "--", words[0], words[1], words[2]);
}

static const char *const launchers[] = {
    "[ -e built ] || { python3 -c 'import random, uuid; uuid.uuid4()' && touch built; }",
    "[ -e built ] || { sleep 0.3 && touch built; }",
};

TEST_EACH(a_launcher_s_build_step_does_not_change_what_the_bot_does, index, COUNT_OF(launchers))
{
    const char *const script = format("%s; exec \"$@\"", launchers[index]);

    write_file("built", SPAN(""));
    expect_status(RECORD("--", "sh", "-c", script, "sh", PYTHON_BOT, "hashes"), 0);
    ck_assert_int_eq(remove("built"), 0);
    CHECK(0, "t.db", "--", "sh", "-c", script, "sh", PYTHON_BOT, "hashes");
}

TEST(java_prints_its_version_first)
{
    import_story("t.db", 1, NO_EVENTS);
    ck_assert_str_eq(GBTAPE("replay", "t.db", "--", "sh", "-c", "java -version 2>&1").out,
                     RUN("java", "-version").err);
}

TEST(node_s_workers_have_numbers_of_their_own_which_repeat)
{
    const char *const script =
        "const { Worker } = require('worker_threads');"
        "const code = 'require(\"fs\").writeSync(1, Math.random() + \"\\\\n\")';"
        "eval(code); new Worker(code, { eval: true }).on('exit', () => new Worker(code, { eval: "
        "true }))";

    import_story("t.db", 1, NO_EVENTS);
    const char *const numbers = GBTAPE("replay", "t.db", "--", "node", "-e", script).out;

    ck_assert_uint_eq(count_occurrences(numbers, "\n"), 3);
    for (const char *line = numbers; *line != '\0'; line = strchr(line, '\n') + 1)
        ck_assert_uint_eq(count_occurrences(numbers, format("%.12s", line)), 1);
    ck_assert_str_eq(GBTAPE("replay", "t.db", "--", "node", "-e", script).out, numbers);
}

TEST(the_game_s_name_need_not_resolve_in_a_replay)
{
    const char *const script = "import socket\n"
                               "print(socket.create_connection(('game.invalid', 3000)).recv(9))";

    import_story("t.db", 1, NO_EVENTS);
    ck_assert_str_eq(GBTAPE("replay", "t.db", "--", PYTHON, "-c", script).out, "b'HELLO_BOT'\n");
}

static const char *const losses[][2] = {
    {"LD_PRELOAD= exec \"$0\" ifstream", "a launcher replaced LD_PRELOAD when it started habits"},
    {"exec env -i GBTAPE_HOST=$GBTAPE_HOST GBTAPE_PORT=$GBTAPE_PORT \"$0\" ifstream",
     "a launcher replaced the environment when it started habits"},
    {"exec \"$0-static\" ifstream", "it is a static program"},
    {"exec env -i python3 -c 'import os; os.environ[\"GBTAPE_PORT\"]'",
     "could not lead it to its port, since a launcher replaced the environment"},
    {"echo \"unknown option in NODE_OPTIONS\"; exit 9", "names NODE_OPTIONS, which gbtape set"},
};

TEST_EACH(the_true_cause_is_named, index, COUNT_OF(losses))
{
    import_story("t.db", 3, NO_EVENTS);
    const char *const report =
        GBTAPE("replay", "t.db", "--speed", "max", "--", "sh", "-c", losses[index][0], CPP_BOT).err;

    assert_contains(report, losses[index][1]);
    assert_lacks(report, "Give it the address");
}
