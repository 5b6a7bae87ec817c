/* No password, token or key gets into a tape, a log or a report. */
#include "lib/util/secrets.h"
#include "tests/support/arena.h"
#include "tests/support/story.h"

static const char *masked(const char *text)
{
    struct buffer copy = {0};

    buffer_append(&copy, span_of(text));
    secrets_mask(copy.data, copy.size);
    return keep(&copy).data;
}

static const char *const secret_words[][2] = {
    {"--password", "hunter 2"},
    {"--api-key=hunter 2", "x"},
    {"-Dgame.password=hunter 2", "x"},
    {"-c", "TOKEN=hunter bot --secret '2'"},
    {"https://me:hunter@example.org/", "PASS=2"},
};

TEST_EACH(what_is_named_like_a_secret_is_masked, index, COUNT_OF(secret_words))
{
    secrets_add_from_command((char *const *)WORDS("bot", secret_words[index][0],
                                                  secret_words[index][1], "--name", "plain"),
                             (char *const *)WORDS("PWD=/plain/folder", "MY_TOKEN=abcdefgh"));
    const char *const text = masked("hunter 2, abcdefgh, /plain/folder, 123");

    ck_assert_str_eq(strchr(text, ','), ", ********, /plain/folder, 123");
    ck_assert_uint_eq(strspn(text, "* "), strlen("hunter 2"));
}

TEST(a_password_reaches_neither_the_output_on_the_tape_nor_the_failure)
{
    const struct outcome live = expect_status(RECORD("--", PYTHON_BOT, "leak"), 1);
    const char *const stored =
        RUN("sqlite3", "t.db", "SELECT failure FROM run", "SELECT text FROM run_event").out;

    assert_contains(strstr(live.err, "closed t.db"), "KeyError: '******'");
    assert_contains(stored, "the password is ******");
    assert_lacks(stored, "sesame");
    assert_lacks(CHECK(1, "t.db", "--junit", "out.xml", "--", PYTHON_BOT, "leak"), "sesame");
    assert_lacks(read_file("out.xml").data, "sesame");
}

TEST(a_secret_argument_is_masked_in_the_log_and_no_argument_reaches_junit)
{
    import_story("t.db", 3, NO_EVENTS);
    const char *const report = CHECK(1, "t.db", "--junit", "out.xml", "--", TRICKY_BOT, "crash=2",
                                     "--token", "hunter2", "unnamed");

    assert_contains(report, "crash=2 --token '*******' unnamed\n");
    assert_contains(read_file("out.xml").data, " -- BOT...\n");
    assert_lacks(read_file("out.xml").data, "unnamed");
}

#define JAVA_KEYS                                                                                  \
    "import java.util.*; class Keys { public static void main(String[] words) throws Exception {"  \
    "  String before = UUID.randomUUID() + \"-\" + Math.random();"                                 \
    "  var keys = java.security.KeyPairGenerator.getInstance(\"X25519\").generateKeyPair();"       \
    "  System.out.println(before + UUID.randomUUID() + \" \" +"                                    \
    "                     Arrays.hashCode(keys.getPrivate().getEncoded())); } }"

/* Each prints a number of its own, and then a key. */
static const char *const key_makers[][3] = {
    {"python3", "-c", "import os, ssl; print(os.urandom(8).hex(), ssl.RAND_bytes(16).hex())"},
    {"node", "-e",
     "const c = require('crypto');"
     "console.log(c.randomUUID() + c.randomBytes(8).toString('hex') + Math.random(),"
     "            c.createECDH('prime256v1').generateKeys('hex'))"},
    {"java", "-cp", "."},
};

TEST_EACH(keys_are_really_random_while_the_bot_s_own_numbers_repeat, index, COUNT_OF(key_makers))
{
    const char *const *const words = key_makers[index];
    const char *runs[2];

    import_story("t.db", 1, NO_EVENTS);
    write_file("Keys.java", SPAN(JAVA_KEYS));
    if (strcmp(words[0], "java") == 0)
        expect_status(RUN("javac", "Keys.java"), 0);
    for (size_t i = 0; i < COUNT_OF(runs); i++)
        runs[i] = GBTAPE("replay", "t.db", "--", words[0], words[1], words[2], "Keys").out;
    const size_t own_size = strcspn(runs[0], " ");

    ck_assert_uint_gt(own_size, 10);
    ck_assert_mem_eq(runs[0], runs[1], own_size + 1);
    ck_assert_str_ne(runs[0], runs[1]);
}
