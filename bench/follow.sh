# shellcheck shell=bash
# The row of bench/run that follows one match while it is recorded.

cpu_ticks() { awk '{ print $14 + $15 }' "/proc/$1/stat"; }

# await_growth FILE SIZE PROCESS: waits until the process has made the file larger than that.
await_growth() {
    until [ "$(stat -c %s "$1")" -gt "$2" ]; do
        kill -0 "$3"
        sleep 0.1
    done
}

# Prints the follower's share of a core in %, from its first scoreboard to one at least 15 s later.
follow() {
    local follower ticks start

    : >shown
    gbtape stats live.db --follow >>shown &
    follower=$!
    await_growth shown 0 "$follower"
    ticks=$(cpu_ticks "$follower")
    start=$EPOCHREALTIME
    sleep 15
    await_growth shown "$(stat -c %s shown)" "$follower"
    calculate "($(cpu_ticks "$follower") - $ticks) * 100 / $(getconf CLK_TCK) / ($EPOCHREALTIME - $start)" %.1f
    kill "$follower"
    wait "$follower"
}

# follow_after SECONDS: records that much of a match at once, and follows the rest at real speed.
follow_after() {
    local crowd which

    oldest start_relay gbtape
    : >rushed
    bench-driver crowd "${back:?}" "${front:?}" followed.db 2 1 $(($1 + 600)) "$1" >rushed &
    crowd=$!
    await_growth rushed 0 "$crowd"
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
