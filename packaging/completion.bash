# shellcheck shell=bash
# Bash completion for gbtape. It reads the commands, options and choices from the help texts.

_gbtape() {
    local gbtape=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} words='' i

    for ((i = 2; i < COMP_CWORD; i++)); do
        if [ "${COMP_WORDS[i]}" = -- ]; then
            [ $((i + 1)) -ne "$COMP_CWORD" ] || mapfile -t COMPREPLY < <(compgen -c -- "$word")
            return
        fi
    done
    if [ "$COMP_CWORD" -eq 1 ]; then
        words="--help --version $("$gbtape" --help | awk '/^  [a-z]/ { print $1 }')"
    elif [[ $word == -* ]]; then
        words="--help $("$gbtape" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -nE 's/^  (-., )?(--[a-z-]+).*/\2/p')"
    else
        words=$("$gbtape" "${COMP_WORDS[1]}" --help 2>/dev/null |
            awk -v option="${COMP_WORDS[COMP_CWORD - 1]}" \
                '$1 == option && $2 ~ /^[a-z]+(\|[a-z]+)+$/ { gsub(/\|/, " ", $2); print $2 }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _gbtape gbtape
