#compdef hone
# Completion of hone in zsh. The program itself says what may come next, so this stays right as it changes.

_hone() {
    local program=${(Q)words[1]}
    local -a answer whole open
    answer=("${(@f)$("${program/#\~\//$HOME/}" __complete "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)}")
    local kind=${answer[1]%%$'\t'*} kept=${answer[1]#*$'\t'} line word help
    [[ -z $kept ]] || compset -p ${#kept}

    case $kind in
    files) _files ;;
    directories) _files -/ ;;
    programs) _alternative 'commands:program:_command_names -e' 'files:file:_files -g "*(-*)"' ;;
    words)
        for line in "${(@)answer[2,-1]}"; do
            word=${${line%%$'\t'*}//:/\\:} help=${line#*$'\t'}
            if [[ $word == *= ]]; then
                open+=("$word")
            else
                whole+=("$word${help:+:$help}")
            fi
        done
        _describe hone whole -- open -S ''
        ;;
    *) return 1 ;;
    esac
}

# From a folder of $fpath this file is the body of _hone; otherwise it is being sourced.
if [[ $funcstack[1] == _hone ]]; then
    _hone "$@"
else
    compdef _hone hone
fi
