# Completion of hone in bash. The program itself says what may come next, so this stays right as it changes.
# shellcheck shell=bash

_hone() {
    local line=${COMP_LINE:0:COMP_POINT} words=() piece position
    # Bash also splits at = and :, so pieces with no space between them are joined again.
    for ((position = 0; position <= COMP_CWORD; position++)); do
        if [[ $position -eq 0 || $line == [[:space:]]* ]]; then
            words+=("")
            line=${line#"${line%%[![:space:]]*}"}
        fi
        piece=${line:0:${#COMP_WORDS[position]}}
        words[${#words[@]} - 1]+=$piece
        line=${line:${#piece}}
    done

    COMPREPLY=()
    if [[ $3 == *[\<\>] ]]; then
        compopt -o default
        return
    fi

    # Bash replaces only $2, the end of the typed word.
    local typed=${words[${#words[@]} - 1]} kind='' kept='' word
    local before=${typed%"$2"}
    {
        IFS=$'\t' read -r kind kept
        while IFS=$'\t' read -r word _; do
            word=$kept$word
            COMPREPLY+=("${word#"$before"}")
        done
    } < <("${1/#\~\//$HOME/}" __complete "${words[@]:1}" 2>/dev/null)

    case $kind in
    files) compopt -o default ;;
    directories) compopt -o dirnames ;;
    programs)
        compopt -o filenames -o default
        [[ $2 == */* ]] || mapfile -t COMPREPLY < <(compgen -c -- "$2")
        ;;
    words) [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace ;;
    esac
}

complete -F _hone hone
