# shellcheck shell=bash
# The row of bench/run that times `gbtape compare` up to each verdict.
# BOT is the base. SAME_BOT, EQUAL_BOT and WORSE_BOT are the commands that are compared with it.

time_verdict() {
    local began=$EPOCHREALTIME

    gbtape compare map.db --time 3m --opponents 3 --base "${BOT:-sample-bot}" -- sh -c "$2" \
        >verdict 2>errors || [ -s verdict ] || { cat errors >&2 && return 1; }
    figure "$1" "$(calculate "$EPOCHREALTIME - $began" %.1f) $(sed -E 's/:.*\(/ (/;q' verdict)"
}

row_verdicts() {
    heading "compare with '${BOT:-sample-bot}' as the base, in three-minute matches on every core, s"
    [ -e map.db ] || gbtape cut match.db map.db --to start+10s 2>errors || { cat errors >&2 && return 1; }
    time_verdict "the same bot" "${SAME_BOT:-sample-bot}"
    time_verdict "an equal bot" "${EQUAL_BOT:-sample-bot --retreat-below 30}"
    time_verdict "a worse bot" "${WORSE_BOT:-sample-bot --weakness trigger}"
}
