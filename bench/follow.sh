# shellcheck shell=bash
# The row of bench/run that follows one match while it is recorded.

cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$1/stat"; }

# Prints the follower's share of a core in %, over 15 s from its first output.
follow() {
    local follower before

    rm -f shown
    gbtape stats live.db --follow >shown 2>errors &
    follower=$!
    until [ -s shown ]; do
        kill -0 "$follower" || { cat errors >&2 && return 1; }
        sleep 0.1
    done
    before=$(cpu_ticks "$follower")
    sleep 15
    calculate "($(cpu_ticks "$follower") - $before) * 100 / $(getconf CLK_TCK) / 15" %.1f
    kill "$follower"
    wait "$follower"
}

# follow_after SECONDS: records that much of a match at once, and follows the rest at real speed.
follow_after() {
    local crowd which

    oldest start_relay gbtape
    rm -f rushed
    bench-driver crowd "${back:?}" "${front:?}" followed.db 2 1 $(($1 + 600)) "$1" >rushed &
    crowd=$!
    until [ -s rushed ]; do
        kill -0 "$crowd"
        sleep 0.1
    done
    for which in ${builds:?}; do
        PATH=$(path_of "$which") follow >>"follow.$which"
    done
    kill "$crowd"
    stop_relay gbtape
}

row_follow() {
    local which shares

    heading "stats --follow, 10 minutes and 10 hours into a match of two bots: share of a core"
    simulate followed 2 36600
    follow_after 600
    follow_after 36000
    for which in ${builds:?}; do
        mapfile -t shares <"follow.$which"
        figure "$which" "${shares[0]}% and ${shares[1]}%"
    done
}
