# Prints the table of read.awk as completion for bash.

function print_command(page,    i, at, pattern, all) {
    print "    " name[page] ")"
    for (i = 1; i <= items[page]; i++) {
        at = page SUBSEP i
        if (flags[at] != "")
            all = all flags[at] " "
        if (value[at] == "")
            continue
        pattern = flags[at]
        gsub(/ /, "|", pattern)
        print "        case $previous in " pattern ") " \
              (is_file(at) ? "_anycl_files" : "_anycl_list '" choices(at) "'") "; return ;; esac"
    }
    print "        options='" all "--help' actions='" actions(page) "' runs=" (runs_program(page) ? "yes" : "")
    print "        ;;"
}

END {
    for (page = 1; page <= pages; page++)
        commands = commands name[page] " "
    print "# Completion of the anycl command for bash, made from its --help."
    print "_anycl_words() { mapfile -t COMPREPLY < <(compgen \"$@\" -- \"$word\"); }"
    print "_anycl_files() { compopt -o default 2>/dev/null; COMPREPLY=(); }"
    print "_anycl_list() { mapfile -t COMPREPLY < <(compgen -P \"${word%\"${word##*,}\"}\" -W \"$1\" -- \"${word##*,}\"); }"
    print "_anycl() {"
    print "    local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} options actions runs"
    print "    if [[ $COMP_CWORD = 1 || $previous = help ]]; then _anycl_words -W '" commands "help --help --version'; return; fi"
    print "    if [[ $previous != -- && \" ${COMP_WORDS[*]:0:COMP_CWORD} \" = *' -- '* ]]; then _anycl_files; return; fi"
    print "    case ${COMP_WORDS[1]} in"
    for (page = 1; page <= pages; page++)
        print_command(page)
    print "    esac"
    print "    if [[ $word = -* ]]; then _anycl_words -W \"$options\""
    print "    elif [[ $actions ]]; then _anycl_words -W \"$actions\""
    print "    elif [[ $runs && $word != */* && ($previous = -- || $COMP_CWORD = 2) ]]; then _anycl_words -c"
    print "    else _anycl_files; fi"
    print "}"
    print "complete -F _anycl anycl"
}
