# shellcheck shell=bash
# The row of bench/run that plays bots which think for long, directly and through `capture`.

# play HOW MODE BOTS BATCHES: prints the figures of `bench-driver game` for a mode of thinker.py.
play() {
    local port figures thinker=("${build:?}/tests/bots/python3" -B "${sources:?}/../tests/bots/thinker.py" "$2")

    port=$(bench-driver free-port)
    exec {figures}< <(bench-driver game "$port" "$3" "$4")
    read -r _ <&"$figures"
    if [ "$1" = direct ]; then
        GBTAPE_HOST=127.0.0.1 GBTAPE_PORT=$port explained "${thinker[@]}"
    else
        rm -f live.*
        explained gbtape capture live.db --route "0=$port" -- "${thinker[@]}"
    fi
    cat <&"$figures"
    exec {figures}<&-
}

# beside_direct TITLE FIELD MODE BOTS BATCHES
beside_direct() {
    rm -f played.*
    for _ in 1 2 3; do
        play direct "${@:3}" >>played.direct
        play captured "${@:3}" >>played.captured
    done
    figure "$1" "$(median "$2" played.direct) and $(median "$2" played.captured)"
}

row_live() {
    heading "Python bots that think for long, directly and under capture (median of 3 interleaved runs)"
    beside_direct "ticks beside a planner" 1 planner 1 20
    beside_direct "ticks beside 50 sleepers" 1 sleepers 1 20
    beside_direct "of 16 batches, answered" 1 search 1 16
    beside_direct "worst reply, slow mate, ms" 2 slow_mate 2 12
    beside_direct "slow bot ends late by, ms" 3 skipper 1 48
}
