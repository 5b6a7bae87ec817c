# shellcheck shell=bash
# The row of bench/run that does each job at one size and at ten times that.
# A job takes a size, and leaves the figures of `bench-driver time` in `usage`.

# written NAME: makes NAME.db from the transcript on standard input.
written() { rm -f "$1.db" && oldest gbtape import "$1.db" - 2>/dev/null; }

on_long_match() {
    local tape=minutes-$2.db

    simulate "minutes-$2" 8 $((60 * $2))
    case $1 in
    capture) record_crowd "$tape" 8 200 1e9 ;;
    replay) measure 1 gbtape replay "$tape" -- sample-bot ;;
    *) measure 3 gbtape "$1" "$tape" ;;
    esac
}

stats_of_many_matches() {
    simulate minutes-10 8 600
    [ -e "season-$1.db" ] || for _ in $(seq "$1"); do
        gbtape cat minutes-10.db | oldest gbtape import "season-$1.db" - 2>/dev/null
    done
    measure 3 gbtape stats "season-$1.db"
}

simulate_league() {
    local seed

    mkdir -p league
    for seed in $(seq "$1"); do
        [ -e "league/$seed.db" ] || arena --transcript - --bots 2 --seconds 60 --seed "$seed" | written "league/$seed"
    done
}

report_of_many_tapes() {
    simulate_league "$1"
    measure 1 gbtape report league/*.db -o league.html
}

# Each match is a duel of one batch, in which both bots die.
write_duels() {
    awk -v count="$1" 'BEGIN {
        split("HELLO_BOT|NFO {Gametype BotDeathMatch} {Level DM-Duel}|BEG {Time 1}|SLF {BotId #} {Name #} " \
              "{Location 0,0,0}|END {Time 1}|DIE {Killer None}|FIN", rows, "|")
        for (i = 0; i < 2 * count; i++) {
            for (j = 1; j <= 7; j++) {
                row = rows[j]
                gsub("#", i % 2 ? "Bo" : "Ada", row)
                printf "%d\t%d\tS\t%s\n", 60 * int(i / 2) + j, i + 1, row
            }
        }
    }' | written duels
}

failing_requirement() {
    write_duels "$1"
    measure 3 sh -c "gbtape stats duels.db --require 'deaths < 1'; [ \$? = 1 ]"
}

roster_of_matches() {
    write_duels "$1"
    { echo match,action && seq -f %.0f,count "$1"; } >roster.csv
    measure 3 gbtape stats duels.db --section results --roster roster.csv
}

# Each connection has one batch, and only the last has a death.
write_connections() {
    awk -v count="$1" 'BEGIN {
        for (i = 1; i <= count; i++) {
            split("S HELLO_BOT|C READY|S BEG {Time 1}|S END {Time 1}", rows, "|")
            for (j = 1; j <= 4; j++)
                printf "%d\t%d\t%s\t%s\n", i, i, substr(rows[j], 1, 1), substr(rows[j], 3)
        }
        printf "%d\t%d\tS\tDIE {Killer None}\n", count, count
    }' | written connections
}

death_among_connections() {
    write_connections "$1"
    measure 3 gbtape cat connections.db --from death
}

# check_commands STATUS TAPE: checks a bot that sends the file `commands`, and expects that status.
check_commands() {
    cat >sender <<'END'
exec 3<>"/dev/tcp/$GBTAPE_HOST/$GBTAPE_PORT"
cat commands >&3
cat <&3 >/dev/null
END
    measure 1 sh -c "gbtape check $2 -- bash sender; [ \$? = $1 ]"
}

check_of_connections() {
    write_connections "$1"
    printf 'READY\r\n' >commands
    check_commands 0 connections.db
}

check_without_batches() {
    seq "$1" | awk '{ printf "%d\t1\tS\tSEN {Time %d}\n%d.5\t1\tC\tDRIVE {Left %d}\n", $1, $1, $1, $1 }' | written robot
    seq "$1" | awk '{ printf "DRIVE {Left -%d}\r\n", $1 }' >commands
    check_commands 1 robot.db
}

# compare_sizes TITLE SIZE JOB...
compare_sizes() {
    local size times=() memories=() memory time

    for size in "$2" "${2}0"; do
        "${@:3}" "$size"
        read -r _ _ memory time <usage
        times+=("$time")
        memories+=("$memory")
    done
    figure "$1" "${times[0]} and ${times[1]} ms ($(ratio "${times[1]}" "${times[0]}")), ${memories[0]} and ${memories[1]} MB ($(
        ratio "${memories[1]}" "${memories[0]}"))"
}

# Does the same with the other build too, if there is one.
compare_builds() {
    compare_sizes "$@"
    [ -z "$other" ] || PATH=$(path_of other) compare_sizes "  other" "${@:2}"
}

row_growth() {
    heading "Simulated traffic of this size and of ten times as much: CPU ms, and peak MB"
    for command in capture replay cat stats; do
        compare_sizes "$command, 10 minutes" 10 on_long_match "$command"
    done
    compare_builds "stats, 3 matches on a tape" 3 stats_of_many_matches
    compare_builds "failing --require, 400 duels" 400 failing_requirement
    compare_builds "roster, 400 duels" 400 roster_of_matches
    compare_sizes "report, 100 tapes" 100 report_of_many_tapes
    compare_sizes "cat --from death, 1,000 bots" 1000 death_among_connections
    compare_sizes "check, 200 bots" 200 check_of_connections
    compare_sizes "check, 1,000 wrong commands" 1000 check_without_batches
}
