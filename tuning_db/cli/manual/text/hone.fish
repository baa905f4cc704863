# Completion of hone in fish. The program itself says what may come next, so this stays right as it changes.

function __hone_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l program $words[1]
    string match -q -- '~/*' $program; and set program $HOME/(string sub -s 3 -- $program)
    set -e words[1]
    type -q -- $program; or return
    set -l answer ($program __complete $words "$typed" 2>/dev/null)
    set -q answer[1]; or return

    set -l head (string split -m 1 \t -- $answer[1])
    set -l kept "$head[2]"
    set -l rest (string sub -s (math (string length -- "$kept") + 1) -- "$typed")
    set -e answer[1]
    switch $head[1]
        case files
            # A command that has no completions of its own gets fish's, which know about quotes, ~ and variables.
            set answer (complete -C "__hone_no_such_command $rest")
        case directories
            set answer (complete -C "__hone_no_such_command $rest" | string match -- '*/')
        case programs
            set answer (complete -C "$rest")
    end
    string join \n -- "$kept"$answer
end

complete -c hone -f -a '(__hone_complete)'
