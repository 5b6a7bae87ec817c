#include "lib/util/secrets.h"

#include <ctype.h>
#include <pthread.h>
#include <regex.h>
#include <strings.h>

#include "lib/util/array.h"
#include "lib/util/buffer.h"

#define SECRET_NAME                                                                                \
    "(pass(word|wd|phrase)?|pwd|secret|token|credentials?|(api|access|private)[-_.]?key)"
#define PASSWORD_START "{Password "

/* A shorter one is masked only as a whole word, since it may be a part of many others. */
enum { SHORTEST_UNMISTAKABLE = 6, MOST_SECRETS = 1000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(struct buffer) secrets;

void secrets_add(struct span secret)
{
    bool is_known = secret.size == 0;

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < secrets.count; i++)
        is_known |= span_equal(buffer_span(&secrets.items[i]), secret);
    if (!is_known && secrets.count < MOST_SECRETS) {
        ARRAY_PUSH(&secrets, (struct buffer){0});
        buffer_append(&ARRAY_LAST(&secrets), secret);
    }
    pthread_mutex_unlock(&lock);
}

/* The secret is the pattern's last group. */
static void add_matches(const char *pattern, const char *text, size_t shortest)
{
    regmatch_t groups[8];
    regex_t regex;

    if (regcomp(&regex, pattern, REG_EXTENDED | REG_ICASE) != 0)
        return;
    for (; regexec(&regex, text, COUNT_OF(groups), groups, 0) == 0; text += groups[0].rm_eo) {
        const regmatch_t value = groups[regex.re_nsub];

        if ((size_t)(value.rm_eo - value.rm_so) >= shortest)
            secrets_add((struct span){text + value.rm_so, (size_t)(value.rm_eo - value.rm_so)});
    }
    regfree(&regex);
}

static void add_from_words(struct buffer *words)
{
    static const char *const patterns[] = {
        /* A word of its own, which may hold spaces; and then one inside a script for `sh -c`. */
        "\n-[^\n =]*" SECRET_NAME "[\n=]([^-\n][^\n]*)",
        "-" SECRET_NAME " +['\"]?([^-\n '\"][^\n '\"]*)",
        SECRET_NAME "=['\"]?([^\n '\"&;]+)",
        "://[^\n/:@ ]*:([^\n/@ ]+)@",
    };

    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        add_matches(patterns[i], buffer_text(words), 1);
}

void secrets_add_from_command(char *const *words, char *const *variables)
{
    struct buffer text = {0};

    for (; *words != NULL; words++)
        buffer_printf(&text, "\n%s", *words);
    add_from_words(&text);
    text.size = 0;
    /* PWD is the working folder. */
    for (; *variables != NULL; variables++)
        if (strstr(*variables, "PWD=/") == NULL)
            buffer_printf(&text, "\n%s", *variables);
    add_matches("\n[^\n=]*" SECRET_NAME "=([^\n]+)", buffer_text(&text), SHORTEST_UNMISTAKABLE);
    buffer_free(&text);
}

static bool is_word_character(struct span text, size_t at)
{
    return at < text.size && isalnum((unsigned char)text.data[at]);
}

/* Where it next stands; the text's size if nowhere. */
static size_t find(struct span text, size_t from, struct span secret)
{
    for (const char *at = NULL;
         (at = memmem(text.data + from, text.size - from, secret.data, secret.size)) != NULL;
         from++) {
        from = (size_t)(at - text.data);
        if (secret.size >= SHORTEST_UNMISTAKABLE ||
            (!is_word_character(text, from - 1) && !is_word_character(text, from + secret.size)))
            return from;
    }
    return text.size;
}

/* Bots log the commands that they send. */
static void mask_commands(char *text, size_t size)
{
    const size_t start_size = strlen(PASSWORD_START);

    for (size_t at = 0; at + start_size < size; at++)
        if (text[at] == '{' && strncasecmp(text + at, PASSWORD_START, start_size) == 0)
            for (at += start_size; at < size && text[at] != '}' && text[at] != '\n'; at++)
                text[at] = '*';
}

void secrets_mask(char *text, size_t size)
{
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < secrets.count && size > 0; i++) {
        const struct span secret = buffer_span(&secrets.items[i]);

        for (size_t at = 0; (at = find((struct span){text, size}, at, secret)) < size;
             at += secret.size)
            memset(text + at, '*', secret.size);
    }
    pthread_mutex_unlock(&lock);
    mask_commands(text, size);
}

bool secrets_are_in(struct span text)
{
    bool is_found = false;

    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < secrets.count && text.size > 0; i++)
        is_found |= find(text, 0, buffer_span(&secrets.items[i])) < text.size;
    pthread_mutex_unlock(&lock);
    return is_found;
}
