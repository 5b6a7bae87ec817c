# shellcheck shell=bash
# The rows of bench/run that put traffic through a relay.

# Sets `back`, `front` and `relay`, its process id. It records into live.*, if it records.
start_relay() {
    back=$(bench-driver free-port)
    until front=$(bench-driver free-port) && [ "$front" != "$back" ]; do :; done
    rm -f live.*
    local socat=(socat -b65536 "TCP-LISTEN:$front,bind=127.0.0.1,fork,nodelay" "TCP:127.0.0.1:$back,nodelay")
    case $1 in
    socat) "${socat[@]}" 2>relay.log & ;;
    socat+zstd) socat -R >(zstd -q -3 >live.zst) "${socat[@]:1}" 2>relay.log & ;;
    haproxy)
        printf '%s\n' global 'nbthread 1' 'maxconn 256' 'listen relay' 'mode tcp' 'timeout connect 9s' \
            'timeout client 99s' 'timeout server 99s' "bind 127.0.0.1:$front" \
            "server game 127.0.0.1:$back" >haproxy.cfg
        bench-driver time 1 haproxy -db -f haproxy.cfg >usage 2>relay.log &
        ;;
    mitmdump)
        mitmdump -q --set confdir=. --listen-host 127.0.0.1 -p "$front" --tcp-hosts '.*' \
            --mode "reverse:http://127.0.0.1:$back" -w live.flows >relay.log 2>&1 &
        ;;
    gbtape) bench-driver time 1 gbtape capture live.db --route "$front=$back" >usage 2>relay.log & ;;
    esac
    relay=$!
}

stop_relay() {
    kill "$relay"
    wait "$relay" || [ "$1" != gbtape ] || { tail relay.log >&2 && return 1; }
    relay=
}

# Prints those of the named relays that are installed.
installed() {
    for name in "$@"; do
        if command -v "${name%+*}" >/dev/null; then echo "$name"; else echo "no $name here" >&2; fi
    done
}

assert_recorded() {
    [ "$(info_field live.db bytes)" = "$1" ] || { echo "gbtape did not record everything" >&2 && return 1; }
}

# record_crowd TAPE CONNECTIONS SPEED SECONDS: leaves live.db, and the recorder's figures in `usage`.
record_crowd() {
    local bytes

    start_relay gbtape
    bytes=$(bench-driver crowd "$back" "$front" "$@")
    stop_relay gbtape
    assert_recorded "$bytes"
}

# These two leave their figures in `usage`.
round_trips() {
    local figures

    start_relay "$1"
    figures=$(bench-driver ping "$back" "$front" 5000)
    stop_relay "$1"
    echo "$figures" >usage
}

rate_to_disk() {
    local connection seconds stopping bytes

    [ -e wire ] || for connection in $(seq "$(connection_count match.db)"); do
        gbtape cat match.db --connection "$connection" --raw server
    done >wire
    bytes=$((4 * $(stat -c %s wire)))
    start_relay "$1"
    seconds=$(bench-driver stream "$back" "$front" 4 wire)
    stopping=$EPOCHREALTIME
    stop_relay "$1"
    calculate "$bytes / 1e6 / ($seconds + $EPOCHREALTIME - $stopping)" %.0f >usage
    [ "$1" != gbtape ] || assert_recorded "$bytes"
}

row_latency() {
    local names name

    heading "Round trip of a batch and a command, us (median of 9 interleaved runs of 5,000)"
    names=$(installed socat haproxy mitmdump gbtape)
    for _ in {1..9}; do
        for name in $names; do
            round_trips "$name"
            cat usage >>"ping.$name"
        done
    done
    for name in $names; do
        figure "$name" "p50 $(median 1 "ping.$name"), p99 $(median 2 "ping.$name")"
    done
    for name in ${names/gbtape/}; do
        figure "gbtape / $name" "p50 $(ratio "$(median 1 ping.gbtape)" "$(median 1 "ping.$name")"), p99 $(
            ratio "$(median 2 ping.gbtape)" "$(median 2 "ping.$name")")"
    done
}

row_rate() {
    local names name

    heading "Sustained rate to disk on 4 connections, MB/s (median of 3; closing the file counts)"
    names=$(installed socat+zstd mitmdump gbtape)
    for _ in 1 2 3; do
        for name in $names; do
            rate_to_disk "$name"
            cat usage >>"rate.$name"
        done
    done
    for name in $names; do
        figure "$name" "$(median 1 "rate.$name") (gbtape: $(ratio "$(median 1 rate.gbtape)" "$(median 1 "rate.$name")"))"
    done
}

row_footprint() {
    local names name

    heading "32 bots at game rate for 60 s, start and close included (median of 3 interleaved runs)"
    # Most of the time is the kernel's work for each read, which any relay has.
    names=$(installed haproxy)
    for _ in 1 2 3; do
        record_crowd match.db 32 1 60
        cat usage >>usage.gbtape
        for name in $names; do
            start_relay "$name"
            bench-driver crowd "$back" "$front" match.db 32 1 60 >/dev/null
            stop_relay "$name"
            cat usage >>"usage.$name"
        done
    done
    for name in gbtape $names; do
        figure "$name" "$(median 3 "usage.$name") MB, $(median 2 "usage.$name")% of a core (gbtape: $(
            ratio "$(median 2 usage.gbtape)" "$(median 2 "usage.$name")"))"
    done
    record_crowd match.db 1000 1 30
    figure "gbtape, 1,000 bots for 30 s" "$(median 3 usage) MB, $(median 2 usage)% of a core"
}
