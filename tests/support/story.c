#include "tests/support/story.h"

static const char handshake[] = "0.0\t1\tS\tHELLO_BOT\n"
                                "0.1\t1\tC\tREADY\n"
                                "0.2\t1\tS\tSHS\n"
                                "0.2\t1\tS\tNFO {Level DM-Story}\n"
                                "0.2\t1\tS\tSNAV\n"
                                "0.2\t1\tS\tNAV {Id Door}\n"
                                "0.2\t1\tS\tSNGP\n"
                                "0.2\t1\tS\tINGP {Id Lift}\n"
                                "0.2\t1\tS\tENGP\n"
                                "0.2\t1\tS\tNAV {Id Lift}\n"
                                "0.2\t1\tS\tSNGP\n"
                                "0.2\t1\tS\tENGP\n"
                                "0.2\t1\tS\tENAV\n"
                                "0.2\t1\tS\tEHS\n"
                                "0.3\t1\tC\tINIT {Name Tricky}\n"
                                "0.4\t1\tS\tCONFCH {Name Tricky}\n"
                                "0.4\t1\tS\tINITED {BotId Me}\n"
                                "0.4\t1\tS\tSPW\n";

void import_story(const char *tape, int batches, const struct story_event *events)
{
    struct buffer text = {0};

    buffer_append(&text, span_of(handshake));
    for (int n = 1; n <= batches; n++) {
        buffer_printf(&text, "%d\t1\tS\tBEG {Time %d.00}\n", n, 100 + n);
        buffer_printf(&text, "%d\t1\tS\tSLF {Id SELF_Me} {Location %d.00,0.00,0.00}\n", n, n);
        buffer_printf(&text, "%d\t1\tS\tPLR {Id Foe} {Location 0.00,%d.00,0.00}\n", n, n);
        buffer_printf(&text, "%d\t1\tS\tEND {Time %d.00}\n", n, 100 + n);
        buffer_printf(&text, "%d.25\t1\tS\tUPD {Loc %d.25,0.00,0.00}\n", n, n);
        for (; events->after_batch == n; events++)
            buffer_printf(&text, "%d.5\t1\tS\t%s\n", n, events->line);
    }
    import_text(tape, keep(&text).data);
}

void import_quiet_match(const char *tape, const char *first_lines)
{
    struct buffer text = {0};

    for (struct span rest = span_of(first_lines), line; span_cut(&rest, '\n', &line);)
        buffer_printf(&text,
                      text.size > 0 ? "0.2\t1\tS\t%.*s\n" : "0\t1\tS\t%.*s\n0.1\t1\tC\tREADY\n",
                      SPAN_ARGS(line));
    buffer_printf(&text, "0.3\t1\tC\tINIT {Name Fragile}\n0.4\t1\tS\tINITED {BotId Level.Me}\n"
                         "0.4\t1\tS\tSPW\n");
    for (int n = 1; n <= 20; n++) {
        buffer_printf(&text,
                      "%d\t1\tS\tBEG {Time %d}\n%d\t1\tS\tSLF {BotId Level.Me} {Name Fragile} "
                      "{Location -700,0,0} {Health 90} {PrimaryAmmo 9}\n"
                      "%d\t1\tS\tPLR {Id Level.Foe} {Name Foe}\n%d\t1\tS\tEND {Time %d}\n",
                      n, n, n, n, n, n);
        if (n % 5 == 1)
            buffer_printf(&text,
                          "%d.1\t1\tC\tGETPATH {Id P%d} {Location 700,0,0}\n"
                          "%d.2\t1\tS\tSPTH {MessageId P%d}\n"
                          "%d.2\t1\tS\tIPTH {RouteId A}\n%d.2\t1\tS\tEPTH\n",
                          n, n, n, n, n, n);
    }
    import_text(tape, keep(&text).data);
}
