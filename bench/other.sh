# shellcheck shell=bash
# The row of bench/run that gives the same jobs to this build and to the gbtape that OTHER names.
# A job leaves its figures in `usage`.

# path_of BUILD: a PATH on which `gbtape` is that build.
path_of() { if [ "$1" = other ]; then echo "$PWD/other:$PATH"; else echo "$PATH"; fi; }

# Runs a command that makes a tape which both builds must read. A build reads all older tapes.
oldest() { PATH=$(path_of "${other:+other}") "$@"; }

# take_turns RUNS JOB...: collects the figures in turns.this and turns.other.
take_turns() {
    local which

    rm -f turns.*
    for _ in $(seq "$1"); do
        for which in this other; do
            PATH=$(path_of "$which") "${@:2}"
            cat usage >>"turns.$which"
        done
    done
}

# both TITLE FIELD
both() {
    local own peer

    own=$(median "$2" turns.this)
    peer=$(median "$2" turns.other)
    figure "$1" "$own and $peer ($(ratio "$own" "$peer"))"
}

# timed TITLE RUNS COMMAND...
timed() {
    take_turns "$2" measure 1 "${@:3}"
    both "$1, ms" 1
    both "  CPU ms" 4
    both "  peak MB" 3
}

recorded_size() {
    record_crowd match.db "$(connection_count match.db)" 50 1e9
    stat -c %s live.db >usage
}

# Each build saves a baseline of its own, since an older one cannot read a newer one's.
check_against_baseline() {
    explained gbtape check match.db --connection 1 --update -- sh -c "${bot:?}"
    measure 1 gbtape check match.db --connection 1 -- sh -c "${bot:?}"
    rm match.db.1.baseline
}

row_other() {
    [ -n "$other" ] || return 0
    heading "This build and $(other/gbtape --version), in turns (medians)"
    timed "stats" 15 gbtape stats match.db --format json
    timed "report" 5 gbtape report match.db -o match.html
    simulate_league 1000
    timed "report of 1,000 tapes" 1 gbtape report league/*.db -o league.html
    take_turns 9 round_trips gbtape
    both "round trip, p50, us" 1
    both "round trip, p99, us" 2
    take_turns 5 rate_to_disk gbtape
    both "rate to disk, MB/s" 1
    take_turns 1 recorded_size
    both "recorded tape, bytes" 1
    take_turns 3 check_against_baseline
    both "check, ms" 1
    both "  CPU ms" 4
}
