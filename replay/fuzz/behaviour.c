#include "replay/fuzz/behaviour.h"

#include "lib/game/names.h"
#include "lib/protocol/message.h"

enum { MOST_TRAITS = 100000, LETTERS_OF_A_KIND = 96 };

bool behaviour_add(struct behaviour *behaviour, uint64_t trait)
{
    const size_t count = behaviour->traits.count;

    if (count == MOST_TRAITS || lookup_add(&behaviour->known, trait, count) != count)
        return false;
    ARRAY_PUSH(&behaviour->traits, trait);
    return true;
}

void behaviour_note_command(struct behaviour *behaviour, struct span command,
                            enum message_type event)
{
    uint64_t shape = names_hash(message_word(command));

    behaviour_add(behaviour, shape + event);
    for (struct attribute attribute; message_next_attribute(&command, &attribute);)
        shape += names_hash(attribute.name);
    behaviour_add(behaviour, shape);
}

uint64_t behaviour_kind_of_text(struct span text)
{
    char letters[LETTERS_OF_A_KIND];
    size_t count = 0;

    for (size_t i = 0; i < text.size && count < sizeof letters; i++)
        if (ascii_upper(text.data[i]) >= 'A' && ascii_upper(text.data[i]) <= 'Z')
            letters[count++] = text.data[i];
    return names_hash((struct span){letters, count});
}

void behaviour_note_output(struct behaviour *behaviour, int stream, struct span line)
{
    const uint64_t kind = behaviour_kind_of_text(line);

    behaviour_add(behaviour, kind);
    if (stream == 1)
        behaviour->last_complaint = kind;
}

void behaviour_free(struct behaviour *behaviour)
{
    free(behaviour->traits.items);
    lookup_free(&behaviour->known);
}
